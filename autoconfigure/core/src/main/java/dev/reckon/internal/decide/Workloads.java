package dev.reckon.internal.decide;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What the rules have to know of the objects that run Pods. */
public final class Workloads {
    private static final Set<String> SERVING = Set.of(
            "/Pod",
            "/ReplicationController",
            "apps/Deployment",
            "apps/StatefulSet",
            "apps/DaemonSet",
            "apps/ReplicaSet");

    // The members of a Pod's spec that name another object: by themselves, or by the member "name" within them.
    private static final Map<String, String> KINDS_BY_MEMBER = Map.of(
            "claimName", "PersistentVolumeClaim", "secretName", "Secret", "serviceAccountName", "ServiceAccount");
    private static final Map<String, String> KINDS_BY_PARENT = Map.of(
            "configMap",
            "ConfigMap",
            "configMapRef",
            "ConfigMap",
            "configMapKeyRef",
            "ConfigMap",
            "secret",
            "Secret",
            "secretRef",
            "Secret",
            "secretKeyRef",
            "Secret",
            "imagePullSecrets",
            "Secret");

    private Workloads() {}

    /** Returns whether an object is a Pod or runs some. A CronJob's template is only for those to come. */
    public static boolean runsPods(StoredObject object) {
        return object.kind().is("", "Pod") || Trees.at(object.tree("spec"), "template", "spec", "containers") != null;
    }

    /** Returns the roll for which an object was made, if it is such a Pod. */
    public static @Nullable String rollOf(StoredObject object) {
        return object.kind().is("", "Pod") ? object.annotations().get(Marks.ROLL) : null;
    }

    public static boolean restarts(StoredObject before, StoredObject after) {
        JsonObject old = before.tree("spec");
        JsonObject spec = after.tree("spec");
        if (before.kind().is("", "Pod")) {
            return !Trees.same(old.get("containers"), spec.get("containers"));
        }
        boolean rollsOut = !before.kind().is("apps", "ReplicaSet")
                && !before.kind().is("", "ReplicationController")
                && !Trees.text(spec, "updateStrategy", "type").equals("OnDelete");
        return runsPods(before) && rollsOut && !Trees.same(old.get("template"), spec.get("template"));
    }

    /** Returns whether the Pods of a workload can be handed to a replacement with this spec. */
    public static boolean canKeepPods(StoredObject workload, JsonObject spec) {
        return workload.kind().group().equals("apps")
                && spec.has("selector")
                && Trees.same(spec.get("selector"), workload.tree("spec").get("selector"));
    }

    /**
     * Returns the claims, ConfigMaps, Secrets and accounts that the Pods of a spec mount or read. It looks at any
     * depth, because workloads and custom resources all embed a Pod's spec, each in its own place.
     *
     * @param orOptional whether to include those that a Pod can start without
     */
    public static Set<ObjectKey> inputsOf(JsonObject spec, String namespace, boolean orOptional) {
        Set<ObjectKey> inputs = new HashSet<>();
        visit("", spec, orOptional, (kind, name) -> inputs.add(new ObjectKey("", kind, namespace, name)));
        return inputs;
    }

    /** Returns whether a kind is one of Kubernetes' own for Pods that keep running. */
    public static boolean serves(ObjectKey object) {
        return SERVING.contains(object.group() + "/" + object.kind());
    }

    /** Returns whether Pods of an earlier template run, as they do beside a ready workload that is updated by hand. */
    static boolean hasOldPods(JsonObject status) {
        return status.has("updateRevision")
                ? Trees.number(status, 0, "updatedReplicas") < Trees.number(status, 0, "replicas")
                : Trees.number(status, 0, "updatedNumberScheduled") < Trees.number(status, 0, "currentNumberScheduled");
    }

    private static void visit(String parent, JsonElement part, boolean orOptional, BiConsumer<String, String> input) {
        if (part instanceof JsonArray list) {
            list.forEach(element -> visit(parent, element, orOptional, input));
        } else if (part instanceof JsonObject object
                && (orOptional || !Trees.text(object, "optional").equals("true"))) {
            object.asMap().forEach((member, value) -> {
                String kind = member.equals("name") ? KINDS_BY_PARENT.get(parent) : KINDS_BY_MEMBER.get(member);
                if (kind != null && value.isJsonPrimitive()) {
                    input.accept(kind, value.getAsString());
                }
                visit(member, value, orOptional, input);
            });
        }
    }
}
