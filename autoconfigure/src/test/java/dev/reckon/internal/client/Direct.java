package dev.reckon.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.support.Clocks;
import dev.reckon.testkit.Json;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** Sends writes as the engine does, for the tests of other packages. */
public final class Direct {
    private static final Resource REVIEWS = new Resource(
            new KindId("authentication.k8s.io", "v1", "SelfSubjectReview"),
            "selfsubjectreviews",
            false,
            false,
            false,
            false);

    private Direct() {}

    static DirectWrites writesOf(ApiClient client) {
        return DirectWrites.of(client, new Requests(client, Clocks.system()));
    }

    static Call review(JsonObject body) {
        return Call.create(REVIEWS, new Ref("", ""), body);
    }

    /** Returns who the server takes a write to be from, or nothing if this client's writes go through OkHttp. */
    public static Optional<Json> user(ApiClient client) throws IOException {
        DirectWrites writes = writesOf(client);
        if (writes == null) {
            return Optional.empty();
        }
        try {
            Reply reply = writes.newWrite(review(new JsonObject())).send(Duration.ofSeconds(45));
            return Optional.of(Json.parse(new String(reply.body(), UTF_8)).at("status.userInfo"));
        } finally {
            writes.closeIdle();
        }
    }
}
