package dev.reckon.internal.webhook;

import com.google.gson.JsonObject;
import dev.reckon.ClusterException;
import dev.reckon.Ref;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.schema.Scale;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Puts a write to a subresource before a validator, as what it comes to: a scaling as an update of the whole object,
 * and an eviction as the deletion of its Pod.
 */
final class SubresourceReview {
    private SubresourceReview() {}

    static boolean isFor(JsonObject request) {
        return Set.of("scale", "eviction").contains(Trees.text(request, "subResource"));
    }

    static Answer answer(
            WebhookSpec spec, KubeCluster cluster, JsonObject request, Function<JsonObject, Answer> review) {
        Ref ref = new Ref(Trees.text(request, "namespace"), Trees.text(request, "name"));
        boolean scales = Trees.text(request, "subResource").equals("scale");
        JsonObject response = Trees.of("uid", Trees.text(request, "uid"));
        StoredObject stored;
        try {
            // The review does not have the object.
            stored = cluster.transport().get(cluster.discovery().resource(spec.kind()), ref);
        } catch (ClusterException failure) {
            response.addProperty("allowed", false);
            response.add(
                    "status",
                    Trees.of(
                            "status",
                            "Failure",
                            "message",
                            spec.type().getSimpleName() + " cannot judge the " + (scales ? "scaling" : "eviction")
                                    + ". " + failure.getMessage()));
            return new Answer(
                    response, Answer.Result.ERROR, spec.kind().describe(ref), List.of("The object cannot be read."));
        }
        if (stored == null || !spec.labels().matches(stored.labels())) {
            response.addProperty("allowed", true);
            return new Answer(response, Answer.Result.ALLOWED, spec.kind().describe(ref), List.of());
        }
        JsonObject before = stored.tree();
        before.addProperty("apiVersion", spec.kind().apiVersion());
        before.addProperty("kind", spec.kind().name());
        JsonObject whole = request.deepCopy();
        whole.add("oldObject", before);
        whole.remove("object");
        if (scales) {
            whole.add("object", scaled(spec, before, Trees.number(request, 0, "object", "spec", "replicas")));
        } else if (!Trees.array(request, "object", "deleteOptions", "dryRun").isEmpty()) {
            whole.addProperty("dryRun", true);
        }
        return review.apply(whole);
    }

    private static JsonObject scaled(WebhookSpec spec, JsonObject before, long replicas) {
        JsonObject after = before.deepCopy();
        Scale scale = spec.subject().getAnnotation(Scale.class);
        String[] path =
                (scale == null ? "spec.replicas" : scale.specReplicas().replaceFirst("^\\.", "")).split("\\.", -1);
        Trees.ensure(after, Arrays.copyOf(path, path.length - 1)).addProperty(path[path.length - 1], replicas);
        return after;
    }
}
