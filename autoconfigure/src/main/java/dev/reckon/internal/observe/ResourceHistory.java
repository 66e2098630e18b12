package dev.reckon.internal.observe;

import static java.util.Objects.requireNonNullElse;

import dev.reckon.Ref;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.controller.ResourceListener;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.Versions;
import dev.reckon.internal.reconcile.PassOutcome;
import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.view.Loop;
import dev.reckon.internal.view.PassView;
import dev.reckon.internal.view.RequeueReason;
import dev.reckon.internal.view.ResourceDetail;
import dev.reckon.internal.view.ResourceView;
import dev.reckon.internal.view.State;
import dev.reckon.internal.view.Write;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** What one reconciler did to one resource. */
public final class ResourceHistory implements ResourceListener {
    private static final int MOST_WRITES = 50;

    final Ref ref;
    final String uid;
    private final ReconcilerHistory history;
    private @Nullable String observedVersion;
    private @Nullable String lastWritten;
    private long generation;
    private long observedGeneration;
    private State settled = State.PENDING;
    // The state under which the book counts this entry; null once it counts no more.
    private @Nullable State counted = State.PENDING;
    private String message = "";
    private @Nullable String lastError;
    private @Nullable Loop loop;
    private boolean running;
    private boolean stuck;
    private boolean paused;
    private boolean closed;
    private long reconciles;
    private long conflicts;
    private long requeues;
    private @Nullable Instant lastPassAt;
    private @Nullable Instant nextAt;
    private @Nullable RequeueReason nextReason;
    private final List<PassView> passes = new ArrayList<>(1);
    private List<ChildHistory> children = List.of();

    ResourceHistory(ReconcilerHistory history, StoredObject primary) {
        this.history = history;
        this.ref = primary.ref();
        this.uid = primary.uid();
        this.generation = primary.generation();
        history.tally(State.PENDING, 1);
    }

    @Override
    public synchronized void observed(StoredObject primary) {
        observedVersion = primary.version();
        generation = Math.max(generation, primary.generation());
    }

    @Override
    public void wrote(WriteResult write) {
        history.all.metrics.write(history.reconciler, write.outcome());
        StoredObject after = write.after();
        if (write.outcome() == Write.Outcome.CONFLICT) {
            history.activity.add(ActivityLog.Count.CONFLICTS);
            synchronized (this) {
                conflicts++;
            }
        } else if (write.isChange() && after != null && after.uid().equals(uid)) {
            synchronized (this) {
                lastWritten = after.version();
                generation = Math.max(generation, after.generation());
            }
        }
    }

    @Override
    public void started(long waitedNanos) {
        history.all.metrics.queueWait(history.reconciler, waitedNanos);
        synchronized (this) {
            running = true;
            nextAt = null;
            nextReason = null;
        }
    }

    @Override
    public synchronized void stuck(String why) {
        stuck = true;
        message = why;
        lastError = why;
        recount();
    }

    @Override
    public void finished(Finished pass) {
        Verdict verdict = pass.verdict();
        PassOutcome outcome = pass.outcome();
        if (verdict.state() == State.PAUSED) {
            pausedBecause(verdict.message());
            return;
        }
        List<Write> writes = outcome == null ? List.of() : writes(outcome.results());
        history.all.metrics.pass(history.reconciler, verdict.result(), pass.nanos());
        history.activity.add(ActivityLog.Count.RECONCILES);
        boolean grew;
        synchronized (this) {
            running = false;
            stuck = false;
            paused &= verdict.state() == null;
            lastPassAt = pass.startedAt();
            if (verdict.state() != null) {
                settled = verdict.state();
                message = verdict.message();
                observedGeneration = pass.generation();
                lastError = settled == State.FAILED ? message : lastError;
            }
            children = outcome == null ? children : ChildHistory.merge(children, outcome);
            passes.add(new PassView(
                    ++reconciles,
                    pass.startedAt(),
                    Math.round(pass.nanos() / 1e4) / 100.0,
                    verdict.result(),
                    verdict.message(),
                    pass.causes(),
                    writes,
                    outcome == null ? List.of() : outcome.dropped()));
            grew = passes.size() <= history.all.limits.perResource();
            if (!grew) {
                passes.remove(0);
            }
            recount();
        }
        if (grew) {
            history.all.passKept(this);
        }
    }

    @Override
    public void removed() {
        history.close(this);
    }

    @Override
    public void requeued(RequeueReason reason, Duration delay) {
        history.all.metrics.requeue(history.reconciler, reason);
        history.activity.add(ActivityLog.Count.REQUEUES);
        synchronized (this) {
            requeues++;
            nextAt = history.all.clocks.now().plus(delay);
            nextReason = reason;
        }
    }

    @Override
    public synchronized void stoodBy() {
        // Another replica may change all of this.
        settled = State.PENDING;
        message = "";
        nextAt = null;
        nextReason = null;
        recount();
    }

    @Override
    public synchronized void paused(boolean paused) {
        this.paused = paused;
        recount();
    }

    @Override
    public synchronized void loop(@Nullable Loop found) {
        if (found != null && loop == null) {
            history.all.metrics.loop(history.reconciler, found.type());
        }
        loop = found;
        recount();
    }

    public synchronized ResourceView view() {
        return new ResourceView(
                history.reconciler,
                history.kind,
                ref.namespace(),
                ref.name(),
                state(),
                message,
                running,
                paused,
                generation == 0 ? null : generation,
                observedGeneration == 0 ? null : observedGeneration,
                observedVersion,
                lastWritten,
                !closed
                        && lastWritten != null
                        && Versions.isNewer(lastWritten, requireNonNullElse(observedVersion, "")),
                reconciles,
                conflicts,
                requeues,
                lastPassAt,
                nextAt,
                nextReason,
                lastError,
                loop);
    }

    /** Returns the entry in full, given a way to find the version that the watch has delivered of a child. */
    public ResourceDetail detail(BiFunction<KindId, Ref, Optional<String>> observed) {
        ResourceView view;
        List<PassView> newestFirst;
        List<ChildHistory> shown;
        synchronized (this) {
            view = view();
            shown = children;
            newestFirst = new ArrayList<>(passes);
        }
        Collections.reverse(newestFirst);
        return new ResourceDetail(view, newestFirst, ChildHistory.views(shown, observed));
    }

    synchronized boolean isClosed() {
        return closed;
    }

    synchronized void close() {
        closed = true;
        message = "";
        loop = null;
        nextAt = null;
        nextReason = null;
        children = List.of();
        recount();
    }

    synchronized void discard() {
        if (counted != null) {
            history.tally(counted, -1);
            counted = null;
        }
        passes.clear();
    }

    synchronized void dropOldestPass() {
        if (!passes.isEmpty()) {
            passes.remove(0);
        }
    }

    /** The reconciler did not run, so this is no pass. */
    private synchronized void pausedBecause(String why) {
        running = false;
        paused = true;
        message = why;
        recount();
    }

    private static List<Write> writes(List<WriteResult> results) {
        // In a long list, the writes that were not needed make room first.
        List<WriteResult> kept = results.stream()
                .filter(write -> results.size() <= MOST_WRITES || write.outcome() != Write.Outcome.SKIPPED)
                .toList();
        return kept.stream()
                .skip(Math.max(0, kept.size() - MOST_WRITES))
                .map(WriteResult::view)
                .toList();
    }

    private State state() {
        if (closed) {
            return State.DELETED;
        } else if (stuck) {
            return State.STUCK;
        } else if (paused) {
            return State.PAUSED;
        }
        return loop != null ? State.LOOPING : settled;
    }

    private void recount() {
        if (counted != null && counted != state()) {
            history.tally(counted, -1);
            counted = state();
            history.tally(counted, 1);
        }
    }
}
