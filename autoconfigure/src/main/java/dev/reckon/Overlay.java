package dev.reckon;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Codec;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.PodTemplates;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1PodTemplateSpec;
import org.jspecify.annotations.Nullable;

/** Merges a user's partial Pod template over the operator's own. */
public final class Overlay {
    private Overlay() {}

    /**
     * Returns a copy of a workload with a template merged over its own. Neither argument changes.
     *
     * <p>Maps and objects are merged. Containers, variables and volumes are matched by name, mounts by path, and ports
     * by name or number; in general, lists are matched as Kubernetes matches them, and those that it does not match
     * replace the workload's. A variable comes after those that it uses. The labels of the workload's selector stay as
     * they are.
     *
     * @param workload anything with a {@code spec.template}, or a CronJob
     * @param template null for none
     */
    public static <T extends KubernetesObject> T of(T workload, @Nullable V1PodTemplateSpec template) {
        JsonObject tree = Codec.encode(workload);
        if (template != null) {
            PodTemplates.merge(tree, Trees.object(Codec.encodeValue(template)));
        }
        @SuppressWarnings("unchecked")
        Class<T> type = (Class<T>) workload.getClass();
        return Codec.decode(Trees.bytes(tree), type, "the template");
    }
}
