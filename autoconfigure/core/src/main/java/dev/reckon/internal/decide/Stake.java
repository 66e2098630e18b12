package dev.reckon.internal.decide;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import java.util.Set;

/** What is lost when an object is deleted. */
public enum Stake {
    NOTHING,
    /** It is a claim, a volume, a Namespace or a CustomResourceDefinition. */
    DATA,
    /** It is a workload, whose Pods go with it. */
    PODS,
    /** It is a StatefulSet whose claims go with it too. */
    PODS_AND_DATA,
    RUNNING_JOB,
    RUNNING_POD;

    private static final Set<String> HOLDS_DATA = Set.of(
            "/PersistentVolumeClaim",
            "/PersistentVolume",
            "/Namespace",
            "apiextensions.k8s.io/CustomResourceDefinition");

    public static boolean holdsData(KindId kind) {
        return HOLDS_DATA.contains(kind.group() + "/" + kind.name());
    }

    /** Returns whether the Pods of a workload can be handed to a replacement with this spec. */
    public static boolean canKeepPods(StoredObject workload, JsonObject spec) {
        return workload.kind().group().equals("apps")
                && spec.has("selector")
                && Trees.same(spec.get("selector"), workload.tree("spec").get("selector"));
    }

    static Stake of(StoredObject object, JsonObject spec) {
        KindId kind = object.kind();
        if (holdsData(kind)) {
            return DATA;
        } else if (kind.is("", "Pod")) {
            return Set.of("Succeeded", "Failed").contains(Trees.text(object.tree("status"), "phase"))
                    ? NOTHING
                    : RUNNING_POD;
        } else if (kind.is("batch", "Job")) {
            return JobRun.stateOf(object) == JobRun.State.RUNNING
                            && !Trees.text(spec, "suspend").equals("true")
                    ? RUNNING_JOB
                    : NOTHING;
        } else if (Trees.text(spec, "persistentVolumeClaimRetentionPolicy", "whenDeleted")
                        .equals("Delete")
                && !Trees.array(spec, "volumeClaimTemplates").isEmpty()) {
            return PODS_AND_DATA;
        }
        return Trees.at(spec, "template", "spec", "containers") != null || spec.has("jobTemplate") ? PODS : NOTHING;
    }
}
