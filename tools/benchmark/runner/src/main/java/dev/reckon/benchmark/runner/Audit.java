package dev.reckon.benchmark.runner;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The requests that the API server has logged since this was made. Reading a file costs the server nothing. */
final class Audit {
    private final Path file;
    private final List<Call> calls = new ArrayList<>();
    private long position;
    private int statusWrites;

    Audit(Path file) {
        this.file = file;
        position = file.toFile().length();
    }

    List<Call> calls(Predicate<Call> matches) {
        read();
        return calls.stream().filter(matches).toList();
    }

    int statusWrites() {
        read();
        return statusWrites;
    }

    /** The contender's requests, other than those that any informer makes. */
    List<Call> work() {
        return calls(call -> call.isContenders() && call.isWork());
    }

    Map<String, Integer> tally() {
        Map<String, Integer> tally = new TreeMap<>();
        work().forEach(call -> tally.merge(call.summary(), 1, Integer::sum));
        return tally;
    }

    private void read() {
        if (file.toFile().length() <= position) {
            return;
        }
        try (RandomAccessFile log = new RandomAccessFile(file.toFile(), "r")) {
            byte[] bytes = new byte[Math.toIntExact(log.length() - position)];
            log.seek(position);
            log.readFully(bytes);
            // One character for each byte, so that a line cut short is found again by its length.
            String text = new String(bytes, StandardCharsets.ISO_8859_1);
            String whole = text.substring(0, text.lastIndexOf('\n') + 1);
            position += whole.length();
            whole.lines()
                    .filter(line -> line.startsWith("{\"kind\":\"Event\""))
                    .map(Call::new)
                    .forEach(this::add);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void add(Call call) {
        // A watch is logged at its start and at its end.
        if (!(call.has("watch") && call.names("stage", "ResponseComplete"))) {
            calls.add(call);
            statusWrites += call.isStatusWrite() ? 1 : 0;
        }
    }
}
