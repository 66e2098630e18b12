package dev.reckon.internal.webhook;

import com.google.gson.JsonObject;
import dev.reckon.ClusterException;
import dev.reckon.Ref;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.spec.WebhookSpec;
import dev.reckon.schema.Scale;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Puts a write to the scale subresource before a validator, as the update of the whole object that it comes to. */
final class ScaleReview {
    private ScaleReview() {}

    static Answer answer(
            WebhookSpec spec, KubeCluster cluster, JsonObject request, Function<JsonObject, Answer> review) {
        Ref ref = new Ref(Trees.text(request, "namespace"), Trees.text(request, "name"));
        JsonObject response = Trees.of("uid", Trees.text(request, "uid"));
        StoredObject stored;
        try {
            // The review has only the number.
            stored = cluster.transport().get(cluster.discovery().resource(spec.kind()), ref);
        } catch (ClusterException failure) {
            response.addProperty("allowed", false);
            response.add(
                    "status",
                    Trees.of(
                            "status",
                            "Failure",
                            "message",
                            spec.type().getSimpleName() + " cannot judge the scaling. " + failure.getMessage()));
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
        JsonObject after = before.deepCopy();
        Scale scale = spec.subject().getAnnotation(Scale.class);
        String[] path =
                (scale == null ? "spec.replicas" : scale.specReplicas().replaceFirst("^\\.", "")).split("\\.", -1);
        Trees.ensure(after, Arrays.copyOf(path, path.length - 1))
                .addProperty(path[path.length - 1], Trees.number(request, 0, "object", "spec", "replicas"));
        JsonObject whole = request.deepCopy();
        whole.add("oldObject", before);
        whole.add("object", after);
        return review.apply(whole);
    }
}
