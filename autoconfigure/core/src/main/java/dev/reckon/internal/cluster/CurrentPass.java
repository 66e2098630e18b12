package dev.reckon.internal.cluster;

import dev.reckon.internal.client.Fence;
import dev.reckon.internal.model.StoredObject;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The pass that runs on this thread. What a reconciler does through the injected beans follows it.
 *
 * @param fence guards its writes
 * @param replay whether it only replays the reconciler, so that writes must go nowhere
 * @param onUnfit hears of each object that a list leaves out
 */
public record CurrentPass(Fence fence, boolean replay, Consumer<StoredObject> onUnfit) {
    private static final ThreadLocal<CurrentPass> OF_THREAD = new ThreadLocal<>();

    public static @Nullable CurrentPass get() {
        return OF_THREAD.get();
    }

    /** Runs an action with this as the thread's pass. */
    public <T> T during(Supplier<T> action) {
        CurrentPass outer = OF_THREAD.get();
        OF_THREAD.set(this);
        try {
            return action.get();
        } finally {
            OF_THREAD.set(outer);
        }
    }
}
