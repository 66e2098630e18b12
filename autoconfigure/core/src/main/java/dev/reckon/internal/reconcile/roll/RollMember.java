package dev.reckon.internal.reconcile.roll;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.ChildStatus;
import dev.reckon.internal.decide.Readiness;
import dev.reckon.internal.model.Conditions;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One Pod of a roll, whether or not it exists.
 *
 * @param since when it last became ready or unready
 * @param failures how many Pods of its name have failed just before it
 */
public record RollMember(ObjectKey key, Wish wish, Health health, Instant createdAt, Instant since, int failures) {
    /** How a Pod is doing, the worst first. */
    public enum Health {
        MISSING,
        TERMINATING,
        /** Its containers have ended for good. */
        FAILED,
        NOT_READY,
        /** Kubernetes finds it ready, so it may be serving, and it fails the reconciler's own test. */
        UNSETTLED,
        READY
    }

    /** What the pass wants of a Pod. */
    public enum Wish {
        KEEP,
        /** Its spec is not the declared one, or a volume of it cannot grow while it runs. */
        REPLACE,
        /** It is no longer among the members. */
        REMOVE
    }

    /** Reads a Pod's state. It is settled if it passes the reconciler's own test. */
    public static RollMember of(ObjectKey key, Wish wish, @Nullable StoredObject pod, boolean settled, int failures) {
        if (pod == null) {
            return new RollMember(key, wish, Health.MISSING, Instant.EPOCH, Instant.EPOCH, failures);
        }
        JsonObject status = pod.tree("status");
        Health health = pod.isDeleting()
                ? Health.TERMINATING
                : Set.of("Failed", "Succeeded").contains(Trees.text(status, "phase"))
                        ? Health.FAILED
                        : !Readiness.of(pod, false, storageClass -> false).equals(ChildStatus.READY)
                                ? Health.NOT_READY
                                : settled ? Health.READY : Health.UNSETTLED;
        Instant created = Instant.parse(pod.metadataText("creationTimestamp"));
        JsonObject ready = Conditions.find(status, "Ready");
        String since = Trees.text(ready, "lastTransitionTime");
        // A Pod whose status is only behind its generation has not been unready since that time.
        boolean behind =
                health == Health.NOT_READY && Trees.text(ready, "status").equals("True");
        return new RollMember(
                key,
                wish,
                health,
                created,
                behind ? Instant.MAX : since.isEmpty() ? created : Instant.parse(since),
                failures);
    }

    /** Returns whether any of a Pod's containers runs, and so may be at work although it is not ready. */
    public static boolean runs(StoredObject pod) {
        JsonObject status = pod.tree("status");
        List<JsonElement> containers = Trees.array(status, "containerStatuses").asList();
        return Trees.text(status, "phase").equals("Running")
                && (containers.isEmpty()
                        || containers.stream().anyMatch(each -> Trees.at(each, "state", "running") != null));
    }

    boolean isDue() {
        return switch (health) {
            case MISSING -> wish == Wish.REMOVE;
            case TERMINATING -> false;
            case FAILED -> true;
            case NOT_READY, UNSETTLED, READY -> wish != Wish.KEEP;
        };
    }
}
