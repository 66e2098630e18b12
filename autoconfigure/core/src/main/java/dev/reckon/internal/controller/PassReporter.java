package dev.reckon.internal.controller;

import dev.reckon.internal.client.ApiHealth;
import dev.reckon.internal.cluster.EventRecorder;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.Loop;
import dev.reckon.internal.view.Result;
import dev.reckon.internal.view.State;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells people how passes end, in the log and in Events. */
final class PassReporter {
    private static final Logger LOG = LoggerFactory.getLogger(PassReporter.class);

    private final EventRecorder events;
    private final ApiHealth health;

    PassReporter(EventRecorder events, ApiHealth health) {
        this.events = events;
        this.health = health;
    }

    /** Logs a failure and raises its Event. One that repeats is logged once, and an outage has its own warning. */
    void verdict(ActivePass pass, Verdict verdict) {
        StoredObject primary = pass.primary();
        boolean outage = (verdict.isRequestFailure() || verdict.retry() == Verdict.Retry.SOON) && health.isUnsettled();
        if (verdict.isSilent()) {
            if (verdict.state() == State.FAILED && pass.isNew(verdict)) {
                LOG.warn("{} is left as it is, since it may be another controller's. {}", primary, verdict.message());
            }
        } else if (verdict.state() == State.FAILED && !outage) {
            events.raise(primary, true, verdict.reason(), verdict.message());
            if (pass.isNew(verdict) && verdict.isReconcilerError()) {
                LOG.error(
                        "The pass for {} failed, and will be retried: {}",
                        primary,
                        verdict.message(),
                        verdict.failure());
            } else if (pass.isNew(verdict)) {
                LOG.warn("{} is not ready. {}", primary, verdict.message());
            }
        } else if (verdict.result() == Result.WAITING && pass.isNew(verdict)) {
            events.raise(primary, false, verdict.reason(), verdict.message());
        }
        if (LOG.isDebugEnabled()) {
            LOG.debug("The pass for {} ended with {}. {}", primary, Texts.lower(verdict.result()), verdict.message());
        }
    }

    /** Logs what a condition has no room for. The trace of the reconciler's own exception has that already. */
    void uncut(ActivePass pass, Verdict verdict, List<String> messages) {
        if (!messages.isEmpty() && pass.isNew(verdict) && !verdict.isReconcilerError()) {
            messages.forEach(message -> LOG.info("The whole message for {}: {}", pass.primary(), message));
        }
    }

    void loop(StoredObject primary, Loop loop) {
        LOG.warn("Slowing down {}. {}", primary, loop.message());
        events.raise(primary, true, "LoopDetected", Texts.shorten(loop.message()));
    }
}
