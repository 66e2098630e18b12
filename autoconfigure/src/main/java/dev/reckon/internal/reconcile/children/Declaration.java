package dev.reckon.internal.reconcile.children;

import dev.reckon.ChildOption;
import dev.reckon.Ref;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.model.KindId;
import io.kubernetes.client.common.KubernetesObject;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * One call of {@code apply}, {@code once} or {@code runOnce}.
 *
 * @param restartDigest of what restarts its Pods; empty for nothing
 */
record Declaration<T extends KubernetesObject>(
        Class<T> type,
        KindId kind,
        Ref ref,
        Supplier<T> builder,
        Mode mode,
        List<DeclaredChild<?>> needs,
        Set<ChildOption> options,
        String restartDigest) {

    /** When the child is built and applied. */
    enum Mode {
        ALWAYS,
        WHILE_NEEDS_ARE_READY,
        ONCE,
        RUN_ONCE
    }

    boolean isNeverUpdated() {
        return mode == Mode.ONCE || mode == Mode.RUN_ONCE;
    }

    Placement placement() {
        int order = 0;
        for (DeclaredChild<?> need : needs) {
            order = Math.max(order, need.placement.order() + 1);
        }
        boolean retain = options.contains(ChildOption.RETAIN);
        boolean precious = retain || mode == Mode.ONCE || Placement.holdsData(kind);
        boolean always = options.contains(ChildOption.PRUNE);
        return new Placement(order, !precious || always, always, retain);
    }
}
