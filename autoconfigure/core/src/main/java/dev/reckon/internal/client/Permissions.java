package dev.reckon.internal.client;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.support.Clocks;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Asks the server what the operator may do, where it has another way if it may not. A refused request would look like a
 * fault in an audit log.
 */
public final class Permissions {
    private static final Resource REVIEWS = new Resource(
            new KindId("authorization.k8s.io", "v1", "SelfSubjectAccessReview"),
            "selfsubjectaccessreviews",
            false,
            false,
            false,
            false);

    private static final Duration REFUSAL_STANDS = Duration.ofSeconds(30);
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final ApiTransport transport;
    private final Clocks clocks;
    // For each question, until when its answer is no; empty if it is yes.
    private final Map<JsonObject, OptionalLong> answers = new ConcurrentHashMap<>();

    public Permissions(ApiTransport transport, Clocks clocks) {
        this.clocks = clocks;
        this.transport = transport;
    }

    /**
     * Returns whether the operator has a verb on an object, or with an empty name, on all. A yes stands for good, and a
     * no for half a minute.
     */
    public boolean allow(String verb, Resource resource, Ref ref) {
        JsonObject question = Trees.of(
                "verb",
                verb,
                "group",
                resource.kind().group(),
                "resource",
                resource.plural(),
                "namespace",
                ref.namespace(),
                "name",
                ref.name());
        OptionalLong known = answers.get(question);
        if (known == null || (known.isPresent() && clocks.nanos() > known.getAsLong())) {
            boolean allowed = false;
            JsonObject review = Trees.of(
                    "apiVersion",
                    REVIEWS.kind().apiVersion(),
                    "kind",
                    REVIEWS.kind().name());
            Trees.ensure(review, "spec").add("resourceAttributes", question);
            Call call = Call.create(REVIEWS, new Ref("", ""), review)
                    .param("dryRun", "All")
                    .optional()
                    .within(PATIENCE);
            try {
                allowed = Trees.text(transport.send(call, Span::tree), "status", "allowed")
                        .equals("true");
            } catch (ApiFailure failure) {
                if (failure.code() != 403) {
                    throw failure;
                }
            }
            known = allowed ? OptionalLong.empty() : OptionalLong.of(clocks.nanos() + REFUSAL_STANDS.toNanos());
            answers.put(question, known);
        }
        return known.isEmpty();
    }
}
