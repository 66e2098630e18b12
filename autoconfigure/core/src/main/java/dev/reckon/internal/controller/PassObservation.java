package dev.reckon.internal.controller;

import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.support.Threads;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The Micrometer observation of one pass. Its handlers are users' code, and their failures must not affect the pass.
 */
final class PassObservation {
    private static final Logger LOG = LoggerFactory.getLogger(PassObservation.class);

    private Observation observation = Observation.NOOP;
    private Observation.Scope scope = Observation.Scope.NOOP;

    /** Starts it, and makes it the current one of this thread. */
    PassObservation(ObservationRegistry registry, String reconciler, String resource) {
        guarded(() -> {
            observation = Observation.createNotStarted("reckon.pass", registry)
                    .lowCardinalityKeyValue("reconciler", reconciler)
                    .highCardinalityKeyValue("resource", resource)
                    .start();
            scope = observation.openScope();
        });
    }

    void stop(Verdict verdict) {
        guarded(scope::close);
        Throwable failure = verdict.failure();
        if (failure != null) {
            guarded(() -> observation.error(failure));
        }
        guarded(() -> observation
                .lowCardinalityKeyValue("result", Texts.lower(verdict.result()))
                .stop());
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
