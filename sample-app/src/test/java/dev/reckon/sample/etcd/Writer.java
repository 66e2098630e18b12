package dev.reckon.sample.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.testkit.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** A client that writes to whichever member answers, and notes what was acknowledged. */
final class Writer implements AutoCloseable {
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final Future<?> writing;
    private final int firstPort;
    private int sent;

    Writer(int firstPort) {
        this.firstPort = firstPort;
        this.writing = thread.scheduleWithFixedDelay(this::write, 0, 50, TimeUnit.MILLISECONDS);
    }

    private void write() {
        String key = Base64.getEncoder().encodeToString(("k" + sent).getBytes(UTF_8));
        if (call(sent++ % 5, "kv/put", "{\"key\": \"" + key + "\"}").isPresent()) {
            acknowledged.add(key);
        }
    }

    Set<String> acknowledged() {
        assertThat(writing).isNotDone();
        return Set.copyOf(acknowledged);
    }

    Optional<Json> call(int member, String method, String body) {
        try {
            HttpResponse<String> reply = http.send(
                    HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + (firstPort + 2 * member) + "/v3/" + method))
                            .timeout(Duration.ofSeconds(2))
                            .POST(HttpRequest.BodyPublishers.ofString(body))
                            .build(),
                    HttpResponse.BodyHandlers.ofString());
            return reply.statusCode() == 200 ? Optional.of(Json.parse(reply.body())) : Optional.empty();
        } catch (IOException down) {
            return Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
