package dev.reckon.internal.controller;

import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.PassInput;
import dev.reckon.internal.reconcile.PassOutcome;
import dev.reckon.internal.reconcile.Reconciliation;
import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.reconcile.children.PassGuard;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.support.GuardedObservation;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.support.Threads;
import dev.reckon.internal.view.Loop;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** The threads that run one reconciler's passes. */
final class Workers {
    private static final Logger LOG = LoggerFactory.getLogger(Workers.class);

    private static final long PATIENCE_ABROAD = Duration.ofMillis(500).toNanos();
    private static final int MOST_ABROAD = 32;

    private final ReconcilerFeeds feeds;
    private final String name;
    private final Dispatcher dispatcher;
    private final Reconciliation reconciliation;
    private final PassReporter reporter;
    private final Settings.Tuning tuning;
    private final Clocks clocks;
    private final Threads threads;
    private final ObservationRegistry observations;
    private final AtomicInteger started = new AtomicInteger();

    Workers(
            ReconcilerFeeds feeds,
            Dispatcher dispatcher,
            Reconciliation reconciliation,
            PassReporter reporter,
            Settings.Tuning tuning,
            Clocks clocks,
            Threads threads,
            ObservationRegistry observations) {
        this.feeds = feeds;
        this.name = feeds.spec().name();
        this.dispatcher = dispatcher;
        this.reconciliation = reconciliation;
        this.reporter = reporter;
        this.tuning = tuning;
        this.clocks = clocks;
        this.threads = threads;
        this.observations = observations;
    }

    void start() {
        for (int i = 0; i < tuning.workers(); i++) {
            spawn(() -> {}, true);
        }
    }

    /**
     * Aborts the passes that have run for too long, and replaces their workers, which may never return. It also
     * replaces those of slow passes that use other clusters, so that a cluster in trouble holds up no other resource.
     */
    void replaceSlowWorkers() {
        List<ActivePass> active = dispatcher.activePasses();
        long spare = MOST_ABROAD
                - active.stream()
                        .filter(pass -> pass.isReplaced() && !pass.hasTimedOut())
                        .count();
        for (ActivePass pass : active) {
            long taken = clocks.nanos() - pass.startedAt();
            if (taken > tuning.passTimeout().toNanos() && pass.timeOut()) {
                Verdict verdict = timedOut(pass);
                pass.listener().stuck(verdict.message());
                spawn(() -> reportTimeout(pass, verdict), pass.replace());
            } else if (pass.isAbroad() && taken > PATIENCE_ABROAD && spare > 0 && pass.replace()) {
                spare--;
                spawn(() -> {}, true);
            }
        }
    }

    private Verdict timedOut(ActivePass pass) {
        return Verdict.timedOut(
                tuning.passTimeout(),
                feeds.spec().ownFrames(pass.stackAtTimeout()).findFirst().orElse(""));
    }

    /** Makes what this thread logs name a pass and its trace, and returns what undoes that. */
    private Runnable enter(ActivePass pass) {
        MDC.put("reconciler", name);
        MDC.put("resource", pass.primary().ref().toString());
        Runnable leave = pass.observation.enter();
        return () -> {
            leave.run();
            MDC.clear();
        };
    }

    private void reportTimeout(ActivePass pass, Verdict verdict) {
        Runnable leave = enter(pass);
        try {
            reporter.verdict(pass, verdict);
            StoredObject latest = feeds.primary().peek(pass.primary().ref());
            if (latest != null
                    && latest.uid().equals(pass.primary().uid())
                    && latest.contentDigest() == pass.primary().contentDigest()) {
                reconciliation
                        .pass(PassInput.of(latest), PassGuard.of(pass::checkTerm), pass.listener()::wrote)
                        .report(verdict);
            }
        } finally {
            leave.run();
            pass.timeoutIsReported();
        }
    }

    private void spawn(Runnable first, boolean thenWork) {
        // The thread's job is started again if it throws. Its first task must still run only once.
        AtomicBoolean begun = new AtomicBoolean();
        threads.start(name + "-" + started.incrementAndGet(), () -> {
            if (!begun.getAndSet(true)) {
                first.run();
            }
            if (thenWork) {
                work();
            }
        });
    }

    private void work() {
        while (true) {
            try {
                ActivePass pass = dispatcher.take();
                if (pass == null) {
                    return;
                }
                execute(pass);
                if (pass.isReplaced()) {
                    // Another worker has taken this one's place.
                    return;
                }
            } catch (InterruptedException stray) {
                // A reconciler may have given its thread to code that interrupts it later. That must not end a worker.
                LOG.debug("An idle worker was interrupted.");
            }
        }
    }

    private void execute(ActivePass pass) {
        String resource = pass.primary().ref().toString();
        Instant startedAt = clocks.now();
        GuardedObservation observation =
                GuardedObservation.start(() -> Observation.createNotStarted("reckon.pass", observations)
                        .lowCardinalityKeyValue("reconciler", name)
                        .highCardinalityKeyValue("resource", resource));
        pass.observation = observation;
        Runnable leave = enter(pass);
        PassOutcome outcome = null;
        Verdict verdict;
        try {
            pass.listener().started(pass.waitedNanos());
            outcome = reconciliation
                    .pass(pass.input(), pass, pass.listener()::wrote)
                    .run();
            verdict = outcome.verdict();
        } catch (RuntimeException | Error e) {
            verdict = Verdict.of(e, new Redactor(), false);
        }
        pass.end();
        Thread.interrupted();
        if (pass.hasTimedOut()) {
            awaitTimeoutReport(pass);
            verdict = timedOut(pass);
        }
        try {

            report(pass, startedAt, verdict, outcome);
        } finally {
            observation.stop("result", Texts.lower(verdict.result()), verdict.failure());
            // Until this call, the resource counts as running and gets no other pass.
            Loop loop = dispatcher.finish(pass, verdict, outcome);
            if (loop != null) {
                reporter.loop(pass.primary(), loop);
            }

            leave.run();
        }
    }

    private void report(ActivePass pass, Instant startedAt, Verdict verdict, @Nullable PassOutcome outcome) {
        long nanos = clocks.nanos() - pass.startedAt();
        if (!pass.wasCutOff()) {
            reporter.verdict(pass, verdict);
            reporter.uncut(pass, verdict, outcome == null ? List.of() : outcome.uncut());
        }
        long generation = (outcome == null ? pass.primary() : outcome.accounted()).generation();
        pass.listener()
                .finished(
                        new ResourceListener.Finished(startedAt, nanos, verdict, generation, pass.answered(), outcome));
    }

    private static void awaitTimeoutReport(ActivePass pass) {
        try {
            pass.awaitTimeoutReport();
        } catch (InterruptedException shutdown) {
            Thread.currentThread().interrupt();
        }
    }
}
