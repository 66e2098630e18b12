package dev.reckon.internal.controller;

import dev.reckon.internal.client.Fence;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.Assignment;
import dev.reckon.internal.reconcile.Binding;
import dev.reckon.internal.reconcile.PassExecutor;
import dev.reckon.internal.reconcile.PassOutcome;
import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.reconcile.status.Memory;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.support.Threads;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** The threads that run one reconciler's passes. */
final class Workers {
    // Lets the Cluster bean obey the fence of the pass that it is called from.
    static final ThreadLocal<Fence> CURRENT = new ThreadLocal<>();

    private final Binding binding;
    private final Dispatcher dispatcher;
    private final PassReporter reporter;
    private final Settings.Tuning tuning;
    private final Threads threads;
    private final ObservationRegistry observations;
    private final AtomicInteger started = new AtomicInteger();

    Workers(
            Binding binding,
            Dispatcher dispatcher,
            PassReporter reporter,
            Settings.Tuning tuning,
            Threads threads,
            ObservationRegistry observations) {
        this.binding = binding;
        this.dispatcher = dispatcher;
        this.reporter = reporter;
        this.tuning = tuning;
        this.threads = threads;
        this.observations = observations;
    }

    void start() {
        for (int i = 0; i < tuning.workers(); i++) {
            spawn(() -> {});
        }
    }

    /** Fences and interrupts a pass, and replaces its worker, which may never return. The caller holds the lock. */
    void timeOut(ActivePass run) {
        Verdict verdict = Verdict.timedOut(tuning.passTimeout());
        boolean isNew = !verdict.message().equals(run.resource.entry.message());
        run.timedOut = true;
        run.close("it has timed out");
        run.thread.interrupt();
        run.resource.entry.stuck(verdict.message());
        spawn(() -> {
            try {
                reporter.announce(run.primary, verdict, isNew);
                StoredObject latest = binding.sources().primary().peek(run.primary.ref());
                if (latest != null
                        && latest.uid().equals(run.primary.uid())
                        && latest.contentDigest() == run.primary.contentDigest()) {
                    Assignment statusOnly = new Assignment(
                            latest,
                            run.resource.entry,
                            new Memory(),
                            run.term(),
                            run.assignment.checks(),
                            false,
                            false,
                            List.of(),
                            false);
                    new PassExecutor(binding, statusOnly, new Redactor()).report(verdict);
                }
            } finally {
                run.reported.countDown();
            }
        });
    }

    private void spawn(Runnable first) {
        threads.start(binding.spec().name() + "-" + started.incrementAndGet(), () -> {
            first.run();
            work();
        });
    }

    private void work() {
        while (true) {
            try {
                ActivePass run = dispatcher.take();
                if (run == null || !execute(run)) {
                    return;
                }
            } catch (InterruptedException stray) {
                // A reconciler can hand its thread to anything. Only the dispatcher ends a worker.
                LoggerFactory.getLogger(Workers.class).debug("An idle worker was interrupted.");
            }
        }
    }

    /** Returns false if this worker has been replaced. */
    private boolean execute(ActivePass run) {
        String name = binding.spec().name();
        String resource = run.primary.ref().toString();
        Instant startedAt = binding.cluster().clocks().now();
        run.resource.entry.started(run.work.waited());
        MDC.put("reconciler", name);
        MDC.put("resource", resource);
        CURRENT.set(run);
        Observation observation = Observation.createNotStarted("reckon.pass", observations)
                .lowCardinalityKeyValue("reconciler", name)
                .highCardinalityKeyValue("resource", resource)
                .start();
        try {
            Redactor redactor = new Redactor();
            PassOutcome outcome = null;
            Verdict verdict;
            try (Observation.Scope ignored = observation.openScope()) {
                outcome = redactor.watching(
                        () -> new PassExecutor(binding, run.assignment, redactor).run(run.conflictedBefore));
                verdict = outcome.verdict();
            } catch (RuntimeException e) {
                verdict = Verdict.of(e, redactor, false);
            }
            boolean timedOut = dispatcher.locked(() -> {
                run.end();
                return run.timedOut;
            });
            Thread.interrupted();
            if (timedOut) {
                awaitReport(run);
                verdict = Verdict.timedOut(tuning.passTimeout());
            }
            if (verdict.failure() != null) {
                observation.error(verdict.failure());
            }
            observation.lowCardinalityKeyValue("result", Texts.lower(verdict.result()));
            reporter.conclude(run, startedAt, verdict, outcome);
            return !timedOut;
        } finally {
            observation.stop();
            CURRENT.remove();
            MDC.clear();
        }
    }

    private static void awaitReport(ActivePass run) {
        try {
            run.reported.await();
        } catch (InterruptedException shutdown) {
            Thread.currentThread().interrupt();
        }
    }
}
