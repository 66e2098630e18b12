package dev.reckon.internal.support;

import static java.util.Objects.requireNonNull;

import io.micrometer.observation.Observation;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A Micrometer observation. Its handlers are users' code, and their failures must not affect what is observed. */
public final class GuardedObservation {
    public static final GuardedObservation NONE = new GuardedObservation();

    private static final Logger LOG = LoggerFactory.getLogger(GuardedObservation.class);

    private Observation observation = Observation.NOOP;

    private GuardedObservation() {}

    public static GuardedObservation start(Supplier<Observation> notStarted) {
        GuardedObservation started = new GuardedObservation();
        guarded(() -> started.observation = notStarted.get().start());
        return started;
    }

    /** Makes it the current one of this thread, and returns what undoes that. */
    public Runnable enter() {
        AtomicReference<Observation.Scope> scope = new AtomicReference<>(Observation.Scope.NOOP);
        guarded(() -> scope.set(observation.openScope()));
        return () -> guarded(requireNonNull(scope.get())::close);
    }

    /** Ends it, with a tag that says how. */
    public void stop(String tag, String value, @Nullable Throwable failure) {
        if (failure != null) {
            guarded(() -> observation.error(failure));
        }
        guarded(() -> observation.lowCardinalityKeyValue(tag, value).stop());
    }

    private static void guarded(Runnable handlers) {
        try {
            handlers.run();
        } catch (RuntimeException | Error e) {
            Threads.rethrowIfFatal(e);
            LOG.warn("An ObservationHandler failed. The pass goes on without it.", e);
        }
    }
}
