package dev.reckon.internal.runtime;

import dev.reckon.internal.controller.Controller;
import dev.reckon.internal.reconcile.children.Family;
import dev.reckon.internal.view.ClusterView;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Something that runs beside the reconcilers, for as long as the engine does. */
public interface Extension {
    /** Called after the caches have been started, and before the first pass. It may write from then on. */
    void start();

    /** Called after the last pass, also if it was never started. */
    default void stop() {}

    /** Returns why it keeps the replica from being ready, if it does. */
    default @Nullable String obstacle() {
        return null;
    }

    /** Does what is due, before the reconcilers do. Called by one thread, often. The term is 0 on a standby. */
    default void tick(long term) {}

    /** Returns what makes the children of a reconciler's passes, if it has a part in that. */
    default Optional<Family.Factory> familiesOf(Controller controller) {
        return Optional.empty();
    }

    /** Returns the other clusters that it is connected to. */
    default List<ClusterView> clusters() {
        return List.of();
    }
}
