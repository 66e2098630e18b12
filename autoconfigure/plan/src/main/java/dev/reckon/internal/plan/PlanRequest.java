package dev.reckon.internal.plan;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.spec.OperatorSpec;
import java.util.List;

/**
 * What to plan. An empty name narrows nothing.
 *
 * @param manifests objects to take as applied
 * @param defaultNamespace that of the manifests which name none
 */
public record PlanRequest(
        String reconciler, String namespace, String name, List<Manifest> manifests, String defaultNamespace) {
    /** An object, and the file that it is from. */
    public record Manifest(String file, JsonObject object) {}

    boolean covers(OperatorSpec spec) {
        return reconciler.isEmpty() || reconciler.equals(spec.name());
    }

    boolean covers(Ref ref) {
        return (namespace.isEmpty() || namespace.equals(ref.namespace()))
                && (name.isEmpty() || name.equals(ref.name()));
    }
}
