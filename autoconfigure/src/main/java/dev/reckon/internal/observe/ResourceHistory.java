package dev.reckon.internal.observe;

import static java.util.Objects.requireNonNullElse;

import dev.reckon.Ref;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.Versions;
import dev.reckon.internal.view.Cause;
import dev.reckon.internal.view.ChildView;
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
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one reconciler did to one resource. */
public final class ResourceHistory {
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
    private List<ChildRecord> children = List.of();

    ResourceHistory(ReconcilerHistory history, StoredObject primary) {
        this.history = history;
        this.ref = primary.ref();
        this.uid = primary.uid();
        this.generation = primary.generation();
        history.tally(State.PENDING, 1);
    }

    public synchronized void observed(StoredObject primary) {
        observedVersion = primary.version();
        generation = Math.max(generation, primary.generation());
    }

    public synchronized void written(StoredObject primary) {
        lastWritten = primary.version();
        generation = Math.max(generation, primary.generation());
    }

    public void wrote(Write.Outcome outcome) {
        history.ledger.metrics.write(history.reconciler, outcome);
        if (outcome == Write.Outcome.CONFLICT) {
            history.activity.add(ActivityLog.Count.CONFLICTS);
            synchronized (this) {
                conflicts++;
            }
        }
    }

    public void started(long waitedNanos) {
        history.ledger.metrics.queueWait(history.reconciler, waitedNanos);
        synchronized (this) {
            running = true;
            nextAt = null;
            nextReason = null;
        }
    }

    public synchronized void stuck(String why) {
        stuck = true;
        message = why;
        lastError = why;
        recount();
    }

    /**
     * Records a pass.
     *
     * @param state where it leaves the resource; null if where it was
     */
    public void finished(Report report, @Nullable State state, long atGeneration) {
        history.ledger.metrics.pass(history.reconciler, report.result(), report.nanos());
        history.activity.add(ActivityLog.Count.RECONCILES);
        boolean grew;
        synchronized (this) {
            running = false;
            stuck = false;
            lastPassAt = report.startedAt();
            if (state != null) {
                settled = state;
                message = report.message();
                observedGeneration = atGeneration;
                lastError = state == State.FAILED ? message : lastError;
            }
            passes.add(report.view(++reconciles));
            grew = passes.size() <= history.ledger.limits.perResource();
            if (!grew) {
                passes.remove(0);
            }
            recount();
        }
        if (grew) {
            history.ledger.passKept(this);
        }
    }

    /** What a pass has to show. */
    public record Report(
            Instant startedAt,
            long nanos,
            PassView.Result result,
            String message,
            List<Cause> causes,
            List<Write> writes) {
        PassView view(long number) {
            return new PassView(number, startedAt, Math.round(nanos / 1e4) / 100.0, result, message, causes, writes);
        }
    }

    public void requeued(RequeueReason reason, Duration delay) {
        history.ledger.metrics.requeue(history.reconciler, reason);
        history.activity.add(ActivityLog.Count.REQUEUES);
        synchronized (this) {
            requeues++;
            nextAt = history.ledger.clocks.now().plus(delay);
            nextReason = reason;
        }
    }

    /** Forgets what another replica may since have changed. */
    public synchronized void standBy() {
        settled = State.PENDING;
        message = "";
        nextAt = null;
        nextReason = null;
        recount();
    }

    public synchronized void paused(boolean paused) {
        this.paused = paused;
        recount();
    }

    public synchronized void loop(@Nullable Loop found) {
        if (found != null && loop == null) {
            history.ledger.metrics.loop(history.reconciler, found.type());
        }
        loop = found;
        recount();
    }

    public synchronized String message() {
        return message;
    }

    public synchronized List<ChildRecord> children() {
        return children;
    }

    public synchronized void children(List<ChildRecord> children) {
        this.children = List.copyOf(children);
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
        synchronized (this) {
            view = view();
            newestFirst = new ArrayList<>(passes);
        }
        Collections.reverse(newestFirst);
        List<ChildRecord> shown = children();
        // An id is unique among siblings, so it has the API group where two would read the same.
        Map<String, Long> namesakes = shown.stream()
                .collect(Collectors.groupingBy(child -> child.key().toString(), Collectors.counting()));
        Function<ObjectKey, String> ids =
                key -> namesakes.getOrDefault(key.toString(), 0L) > 1 ? key.qualified() : key.toString();
        List<ChildView> views = shown.stream()
                .map(child ->
                        child.view(observed.apply(child.kind(), child.ref()).orElse(null), ids))
                .toList();
        return new ResourceDetail(view, newestFirst, views);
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
