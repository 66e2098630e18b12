package dev.reckon.internal.reconcile.children;

import dev.reckon.internal.client.Fence;
import dev.reckon.internal.model.StoredObject;
import org.jspecify.annotations.Nullable;

/** How a running pass learns that the world has moved on. Its fence guards every write. */
public interface PassGuard extends Fence {
    /** Throws once the reconciler may do no more, which can be before the fence closes. */
    void checkCurrent();

    /** Takes the next child that has left its watch in a cluster since the pass began, if there is one. */
    @Nullable
    StoredObject pollVanished(String cluster);

    /** Takes in that the pass uses another cluster, and so may have to wait for one that is in trouble. */
    default void goesAbroad() {}

    /** Returns a guard that only has a fence. */
    static PassGuard of(Fence fence) {
        return new PassGuard() {
            @Override
            public void check() {
                fence.check();
            }

            @Override
            public void checkCurrent() {
                fence.check();
            }

            @Override
            public @Nullable StoredObject pollVanished(String cluster) {
                return null;
            }
        };
    }
}
