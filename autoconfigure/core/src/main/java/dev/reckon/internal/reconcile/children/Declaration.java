package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.ChildOption;
import dev.reckon.Ref;
import dev.reckon.internal.cluster.Edits;
import dev.reckon.internal.cluster.LentParts;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Mode;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.PodTemplates;
import io.kubernetes.client.common.KubernetesObject;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * One call of {@code apply}, {@code once} or {@code runOnce}.
 *
 * @param restartDigest of what restarts its Pods; empty for nothing
 */
public record Declaration<T extends KubernetesObject>(
        Class<T> type,
        KindId kind,
        Ref ref,
        Supplier<T> builder,
        Mode mode,
        List<DeclaredChild<?>> needs,
        Set<ChildOption> options,
        String restartDigest) {

    Placement placement() {
        int order = 0;
        for (DeclaredChild<?> need : needs) {
            order = Math.max(order, need.placement().order() + 1);
        }
        return Placement.declared(kind, order, mode, options);
    }

    /**
     * Returns whether this asks for the same as another of the same child. What a supplier gives cannot be compared.
     */
    boolean repeats(Declaration<?> other) {
        return type.equals(other.type)
                && mode == other.mode
                && options.equals(other.options)
                && restartDigest.equals(other.restartDigest)
                && (mode != Mode.ALWAYS
                        || Edits.body(kind, ref, builder.get()).equals(Edits.body(kind, ref, other.builder.get())));
    }

    public Declaration<T> without(Predicate<DeclaredChild<?>> unneeded) {
        return new Declaration<>(
                type,
                kind,
                ref,
                builder,
                mode,
                needs.stream().filter(unneeded.negate()).toList(),
                options,
                restartDigest);
    }

    /** Calls the reconciler's builder, and returns the fields to apply, with no marks yet. */
    JsonObject build(LentParts lent, boolean hasStatus) {
        KubernetesObject built =
                requireNonNull(builder.get(), () -> "The supplier of " + kind.describe(ref) + " returned null.");
        lent.lendTo(built);
        JsonObject body = Edits.body(kind, ref, built);
        if (hasStatus) {
            body.remove("status");
        }
        if (kind.is("rbac.authorization.k8s.io", "ClusterRole") && Trees.at(body, "aggregationRule") != null) {
            // Its controller writes the rules.
            body.remove("rules");
        }
        if (!restartDigest.isEmpty()) {
            Trees.ensure(PodTemplates.in(body), "metadata", "annotations").addProperty(Marks.RESTART_ON, restartDigest);
        }
        return body;
    }
}
