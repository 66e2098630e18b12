package dev.reckon.sample.bucket;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.reckon.RetryAfter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** The client of the storage service. */
@Component
@Profile("showcase")
class BucketService {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();
    private final String buckets;

    BucketService(@Value("${samples.buckets.url}") String url) {
        buckets = url.replaceFirst("/$", "") + "/buckets";
    }

    String create(String key, int quota) {
        return send(request("").header("Idempotency-Key", key).POST(body(quota)))
                .orElseThrow(() ->
                        new IllegalStateException("There is no service at " + buckets + ". Check samples.buckets.url."))
                .get("id")
                .getAsString();
    }

    /** Returns nothing if the bucket is gone. */
    OptionalInt quota(String id) {
        return send(request("/" + id)).stream()
                .mapToInt(bucket -> bucket.get("quota").getAsInt())
                .findFirst();
    }

    void setQuota(String id, int quota) {
        send(request("/" + id).PUT(body(quota)));
    }

    void delete(String id) {
        send(request("/" + id).DELETE());
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(buckets + path))
                .timeout(TIMEOUT)
                .header("Content-Type", "application/json");
    }

    private static HttpRequest.BodyPublisher body(int quota) {
        return HttpRequest.BodyPublishers.ofString("{\"quota\": " + quota + "}");
    }

    private Optional<JsonObject> send(HttpRequest.Builder request) {
        HttpResponse<String> reply;
        try {
            reply = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new UncheckedIOException("The storage service does not answer.", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("The call was interrupted.", e);
        }
        return switch (reply.statusCode()) {
            case 200, 201 -> Optional.of(JsonParser.parseString(reply.body()).getAsJsonObject());
            case 204, 404 -> Optional.empty();
            case 429 ->
                throw new RetryAfter(
                        Duration.ofSeconds(reply.headers()
                                .firstValue("Retry-After")
                                .filter(seconds -> seconds.matches("\\d{1,6}"))
                                .map(Long::parseLong)
                                .orElse(1L)),
                        "The storage service is throttling.");
            default -> throw new IllegalStateException("The storage service answers " + reply.statusCode() + ".");
        };
    }
}
