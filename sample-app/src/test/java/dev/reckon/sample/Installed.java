package dev.reckon.sample;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The programs that tests need, from PATH or else from conda-forge. */
public final class Installed {
    private Installed() {}

    /** Finds a program. Without it, the calling test is skipped, or fails if {@code CI=true}. */
    public static synchronized String program(String name, String... condaArguments)
            throws IOException, InterruptedException {
        Optional<Path> installed = onPath(name);
        if (installed.isPresent()) {
            return installed.get().toString();
        }
        String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache");
        Path home = Path.of(cache, "reckon", name);
        Path fetched = home.resolve("bin").resolve(name);
        Optional<Path> conda = Stream.of("micromamba", "mamba", "conda")
                .flatMap(tool -> onPath(tool).stream())
                .findFirst();
        String attempt = "";
        if (!Files.isExecutable(fetched) && conda.isPresent()) {
            Stream<String> create = Stream.of(
                    conda.get().toString(),
                    "create",
                    "--yes",
                    "--prefix=" + home,
                    "--override-channels",
                    "--channel=conda-forge");
            attempt = Program.run(
                            Stream.concat(create, Stream.of(condaArguments)).toList())
                    .output();
        }
        if (Files.isExecutable(fetched)) {
            return fetched.toString();
        }
        String message = "There is no " + name
                + ". Put it on PATH, or put micromamba there to have it fetched from conda-forge.\n" + attempt;
        if ("true".equals(System.getenv("CI"))) {
            throw new IllegalStateException(message);
        }
        System.err.println(message);
        return abort(message);
    }

    private static Optional<Path> onPath(String name) {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
    }
}
