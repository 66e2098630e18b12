package dev.reckon.internal.decide;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.view.ChildState;
import java.util.Set;

/** What is lost when an object is deleted. An object may hold data unless Reckon knows that it does not. */
public enum Stake {
    /** It is of a built-in kind, and can be made again. */
    NOTHING,
    /** It is a RoleBinding or a ClusterRoleBinding, so the harm is in keeping it. */
    GRANT,
    RUNNING_JOB,
    RUNNING_POD,
    /** It is of a kind that Reckon does not know, or a StatefulSet that deletes its claims. */
    MAY_HOLD_DATA,
    /** It is a claim, a volume, a snapshot, a Namespace or a CustomResourceDefinition. */
    DATA;

    private static final Set<String> DATA_KINDS = Set.of(
            "/PersistentVolumeClaim",
            "/PersistentVolume",
            "/Namespace",
            "apiextensions.k8s.io/CustomResourceDefinition",
            "snapshot.storage.k8s.io/VolumeSnapshot",
            "snapshot.storage.k8s.io/VolumeSnapshotContent",
            "groupsnapshot.storage.k8s.io/VolumeGroupSnapshot",
            "groupsnapshot.storage.k8s.io/VolumeGroupSnapshotContent");

    public static Stake of(KindId kind, JsonObject spec, JsonObject status) {
        if (holdsData(kind)) {
            return DATA;
        } else if (!kind.isBuiltIn() || (hasClaimTemplates(kind, spec) && !leavesClaims(kind, spec))) {
            return MAY_HOLD_DATA;
        } else if (kind.is("", "Pod")) {
            return Set.of("Succeeded", "Failed").contains(Trees.text(status, "phase")) ? NOTHING : RUNNING_POD;
        } else if (kind.is("batch", "Job")) {
            return Readiness.job(status).status() == ChildState.WAITING
                            && !Trees.text(spec, "suspend").equals("true")
                    ? RUNNING_JOB
                    : NOTHING;
        }
        return isGrant(kind) ? GRANT : NOTHING;
    }

    public static boolean holdsData(KindId kind) {
        return DATA_KINDS.contains(kind.group() + "/" + kind.name());
    }

    /** Returns whether some object of a kind could be data, hold it or make it. */
    public static boolean canHaveData(KindId kind) {
        return holdsData(kind) || !kind.isBuiltIn() || kind.is("apps", "StatefulSet");
    }

    public static boolean isGrant(KindId kind) {
        return kind.group().equals("rbac.authorization.k8s.io") && kind.name().endsWith("RoleBinding");
    }

    /**
     * Returns whether an object makes claims that outlast it. Those are nobody's children, so Reckon never sees them.
     */
    public static boolean leavesClaims(KindId kind, JsonObject spec) {
        return hasClaimTemplates(kind, spec)
                && !Trees.text(spec, "persistentVolumeClaimRetentionPolicy", "whenDeleted")
                        .equals("Delete");
    }

    public boolean mayBeData() {
        return this == DATA || this == MAY_HOLD_DATA;
    }

    private static boolean hasClaimTemplates(KindId kind, JsonObject spec) {
        return kind.is("apps", "StatefulSet")
                && !Trees.array(spec, "volumeClaimTemplates").isEmpty();
    }
}
