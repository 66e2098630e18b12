package dev.reckon.internal.reconcile;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.Conditions;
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

    /** The reason of a pause that only the resource's own setting can end. */
    public static final String BY_RECONCILER = REASON + "Reconciler";

    private Pause() {}

    /** Returns whether the annotation pauses a reconciler. */
    public static boolean isAnnotated(StoredObject primary, OperatorSpec spec) {
        return isNamedIn(primary.annotations().get(Marks.PAUSED), spec);
    }

    /** As {@link #isAnnotated}, for the annotation's value. */
    public static boolean isNamedIn(@Nullable String annotation, OperatorSpec spec) {
        Set<String> paused = namesIn(annotation);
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
        boolean bySetting;
        try {
            bySetting = reconciler.isPaused(primary);
        } catch (RuntimeException e) {
            if (!annotated) {
                throw e;
            }
            // A resource that breaks its reconciler is just what one wants to pause.
            bySetting = false;
        }
        if (!annotated && !bySetting) {
            return null;
        }
        String message = (bySetting ? "Paused by a setting of the resource" + (annotated ? ", and " : "") : "Paused ")
                + (annotated ? "by the annotation " + Marks.PAUSED + "." : ".")
                + (!primary.isDeleting()
                        ? ""
                        : bySetting
                                ? " Its deletion waits until that is changed."
                                : " Its deletion waits for Resume, which removes that.");
        return Verdict.paused(bySetting ? BY_RECONCILER : REASON + "Annotation", message + troubleOf(primary, spec));
    }

    /** A pause cures nothing, so its message goes on showing what was wrong. */
    private static String troubleOf(StoredObject primary, OperatorSpec spec) {
        JsonObject ready = spec.keepsCondition() ? Conditions.find(primary.tree("status"), spec.condition()) : null;
        return Trees.text(ready, "status").equals("False")
                ? "\nIt was not ready then: " + Trees.text(ready, "message")
                : "";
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
