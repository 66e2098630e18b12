package dev.reckon.internal.controller;

import dev.reckon.Ref;
import dev.reckon.internal.cache.Change;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.coordination.Leadership;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.PassInput;
import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.reconcile.children.PassGuard;
import dev.reckon.internal.support.GuardedObservation;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A pass in progress. It is also the pass's fence: every write checks with it first, and is refused once the pass has
 * timed out or the replica has stopped leading.
 */
final class ActivePass implements PassGuard {
    volatile GuardedObservation observation = GuardedObservation.NONE;

    private final PassInput input;
    private final WorkQueue.Work<Ref, Trigger> work;
    private final ResourceListener listener;
    private final Leadership leadership;
    private final BiConsumer<ObjectKey, @Nullable String> onWriting;

    private final long term;
    private final long startedAt;
    private final boolean followsEdit;
    private final String previousMessage;
    private final Thread thread = Thread.currentThread();
    private final Queue<Change> vanished = new ConcurrentLinkedQueue<>();
    // Released once a timeout has been written to the status. The retry waits for that, or the old failure could
    // overwrite the retry's result.
    private final CountDownLatch timeoutReported = new CountDownLatch(1);
    private volatile @Nullable String closedBecause;
    private volatile @Nullable String supersededBecause;
    private volatile boolean timedOut;
    private volatile boolean abroad;
    private volatile List<StackTraceElement> stackAtTimeout = List.of();
    private boolean replaced;
    private boolean returned;
    private boolean cutOff;

    ActivePass(
            PassInput input,
            WorkQueue.Work<Ref, Trigger> work,
            ResourceListener listener,
            Leadership leadership,
            BiConsumer<ObjectKey, @Nullable String> onWriting,
            long term,
            long startedAt,
            boolean followsEdit,
            String previousMessage) {
        this.input = input;
        this.work = work;
        this.listener = listener;
        this.leadership = leadership;
        this.onWriting = onWriting;

        this.term = term;
        this.startedAt = startedAt;
        this.followsEdit = followsEdit;
        this.previousMessage = previousMessage;
    }

    PassInput input() {
        return input;
    }

    StoredObject primary() {
        return input.primary();
    }

    ResourceListener listener() {
        return listener;
    }

    List<Trigger> triggers() {
        return work.causes();
    }

    /** As {@link #triggers}, with the changes that had to wait for a slowed loop, which this pass answers too. */
    List<Trigger> answered() {
        Set<Trigger> triggers = new LinkedHashSet<>(work.causes());
        for (Trigger early : work.early()) {
            if (early.key() != null) {
                triggers.add(early);
            }
        }
        if (work.more() > 0) {
            triggers.add(new Trigger(Trigger.Type.MORE, null, work.more() + " more"));
        }
        return List.copyOf(triggers);
    }

    long waitedNanos() {
        return work.waited();
    }

    long term() {
        return term;
    }

    long startedAt() {
        return startedAt;
    }

    /** Returns whether someone has edited the spec since the pass before it began. */
    boolean followsEdit() {
        return followsEdit;
    }

    /** Returns whether a verdict says something else than the pass before it did. */
    boolean isNew(Verdict verdict) {
        return !verdict.message().equals(previousMessage);
    }

    void childVanished(Change child) {
        vanished.add(child);
    }

    /** Refuses all further writes of this pass. */
    synchronized void close(String because) {
        closedBecause = closedBecause == null ? because : closedBecause;
    }

    /** Closes the fence and interrupts the reconciler, unless it has returned. */
    synchronized void abort(String because) {
        if (!returned) {
            close(because);
            thread.interrupt();
        }
    }

    /** Aborts the pass for taking too long. Returns false if it has returned or timed out already. */
    synchronized boolean timeOut() {
        if (returned || timedOut) {
            return false;
        }
        stackAtTimeout = List.of(thread.getStackTrace());
        timedOut = true;
        abort("it has timed out");
        return true;
    }

    List<StackTraceElement> stackAtTimeout() {
        return stackAtTimeout;
    }

    boolean hasTimedOut() {
        return timedOut;
    }

    void timeoutIsReported() {
        timeoutReported.countDown();
    }

    void awaitTimeoutReport() throws InterruptedException {
        timeoutReported.await();
    }

    /** Notes that the reconciler has returned. Its thread is not interrupted after this. */
    synchronized void end() {
        cutOff = closedBecause != null || leadership.term() != term;
        returned = true;
        close("it has ended. Keep no reference to a Pass; inject Cluster for work outside one");
    }

    /** Returns whether its fence closed while it ran, so that its failure says nothing of the reconciler. */
    synchronized boolean wasCutOff() {
        return cutOff;
    }

    /** Stops the reconciler at its next call on the pass. Its changes to the primary may still be written. */
    void supersede(String because) {
        supersededBecause = because;
    }

    /** Throws unless this replica still leads in the term in which the pass began. */
    void checkTerm() {
        if (leadership.term() != term) {
            throw new Fence.Closed("This replica no longer leads, so the pass for " + primary() + " may not go on.");
        }
    }

    @Override
    public void check() {
        if (closedBecause != null) {
            throw new Fence.Closed("The pass for " + primary() + " may not go on: " + closedBecause + ".");
        }
        checkTerm();
    }

    @Override
    public void writing(ObjectKey object, @Nullable String from) {
        onWriting.accept(object, from);
    }

    @Override
    public boolean insists() {
        return work.causes().stream().anyMatch(cause -> cause.type() == Trigger.Type.MANUAL);
    }

    @Override
    public void checkCurrent() {
        check();
        if (supersededBecause != null) {
            throw new Superseded(primary() + " " + supersededBecause + ".");
        }
    }

    @Override
    public @Nullable StoredObject pollVanished(String cluster) {
        Optional<Change> next =
                vanished.stream().filter(each -> each.cluster().equals(cluster)).findFirst();
        next.ifPresent(vanished::remove);
        return next.map(Change::latest).orElse(null);
    }

    @Override
    public void goesAbroad() {
        abroad = true;
    }

    boolean isAbroad() {
        return abroad;
    }

    /**
     * Makes its thread end with it, so that another may take that one's place. Returns false if it has returned or is
     * replaced already.
     */
    synchronized boolean replace() {
        boolean possible = !returned && !replaced;
        replaced |= possible;
        return possible;
    }

    synchronized boolean isReplaced() {
        return replaced;
    }
}
