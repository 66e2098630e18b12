package dev.reckon.internal.reconcile;

import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.status.WantedCondition;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.view.State;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether a primary is paused. It is stored on the primary, so it outlasts a restart and a failover. */
public final class Pause {
    private static final String ALL = "true";
    private static final String REASON = "PausedBy";

    private Pause() {}

    /** Returns whether the annotation pauses a reconciler. */
    public static boolean isAnnotated(StoredObject primary, OperatorSpec spec) {
        Set<String> paused = namesIn(primary.annotations().get(Marks.PAUSED));
        return paused.stream().anyMatch(ALL::equalsIgnoreCase) || !Collections.disjoint(paused, spec.names());
    }

    /**
     * Returns the annotation with one reconciler paused or resumed; null to remove it.
     *
     * @param others the names of the other reconcilers of the primary's kind
     */
    public static @Nullable String annotation(
            @Nullable String stored, OperatorSpec spec, Set<String> others, boolean pause) {
        Set<String> paused = namesIn(stored);
        boolean all = paused.removeIf(ALL::equalsIgnoreCase);
        if (pause && (all || others.isEmpty())) {
            return ALL;
        }
        paused.remove("false");
        paused.addAll(all ? others : Set.of());
        paused.removeAll(spec.names());
        if (pause) {
            paused.add(spec.name());
        }
        return paused.isEmpty() ? null : String.join(",", paused);
    }

    /** Returns the verdict of a paused primary, or null if it is not. */
    static @Nullable Verdict of(StoredObject primary, OperatorSpec spec, TypedReconciler<?> reconciler) {
        boolean annotated = isAnnotated(primary, spec);
        if (!annotated && !reconciler.isPaused(primary)) {
            return null;
        }
        String message =
                (annotated ? "Paused by the annotation " + Marks.PAUSED + "." : "Paused by a setting of the resource.")
                        + (!primary.isDeleting()
                                ? ""
                                : annotated
                                        ? " Its deletion waits for Resume, which removes that."
                                        : " Its deletion waits until that is changed.");
        return Verdict.paused(REASON + (annotated ? "Annotation" : "Reconciler"), message);
    }

    static WantedCondition condition(OperatorSpec spec, Verdict verdict) {
        String type = spec.conditionBeside("Paused");
        return verdict.state() == State.PAUSED
                ? new WantedCondition(type, true, verdict.reason(), verdict.message())
                : WantedCondition.absent(type, REASON);
    }

    private static Set<String> namesIn(@Nullable String annotation) {
        return annotation == null
                ? new TreeSet<>()
                : Stream.of(annotation.split(",", -1))
                        .map(String::strip)
                        .filter(name -> !name.isEmpty())
                        .collect(Collectors.toCollection(TreeSet::new));
    }
}
