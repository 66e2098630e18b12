package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.codec.Digest;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.reconcile.status.PrimaryNotes;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.view.ChildView;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a Job that has finished and expired from running again. How far each Job with a time to live has got is noted
 * on the primary, since the Job itself will be gone.
 */
final class JobRuns {
    private static final String RUNNING = "Running";
    private static final String COMPLETE = "Complete";
    private static final String FAILED = "Failed";

    private final PrimaryNotes notes;
    private final ReconcilerFeeds feeds;
    private final Ownership ownership;
    private final Clocks clocks;

    JobRuns(PrimaryWriter primary, ReconcilerFeeds feeds, Ownership ownership, Clocks clocks) {
        this.notes = new PrimaryNotes(primary, feeds.spec(), "job");
        this.feeds = feeds;
        this.ownership = ownership;
        this.clocks = clocks;
    }

    /** Settles a child that is a Job whose run is over, and that is gone or going. Returns false for any other. */
    boolean settleIfOver(DeclaredChild<?> child, @Nullable StoredObject holder) {
        boolean leaving = holder == null || (holder.isDeleting() && ownership.isOurs(holder));
        JsonObject run = leaving && child.kind.equals(KindId.JOB) ? notes.get(name(child.ref)) : null;
        if (run == null || isRedeclared(child, run)) {
            return false;
        }
        String state = Trees.text(run, "state");
        if (state.equals(RUNNING)) {
            StoredObject last = holder != null
                    ? holder
                    : requireNonNull(feeds.owned().get(child.kind))
                            .departed(child.ref)
                            .filter(ownership::isOurs)
                            .orElse(null);
            if (last != null ? stateOf(last).equals(RUNNING) : cannotHaveExpired(run)) {
                // Someone has deleted it before its end.
                return false;
            } else if (last != null) {
                state = stateOf(last);
                put(child, last, Trees.text(run, "digest"));
            }
        }
        if (state.equals(COMPLETE)) {
            child.settle(holder, new ChildStatus(ChildView.Status.READY, "it has completed, and is not run again"));
        } else {
            String what = state.equals(FAILED)
                    ? "it has failed"
                    : "it went while the operator was not watching, so its outcome is unknown";
            child.fail(
                    DeclaredChild.FAILED,
                    holder,
                    ChildStatus.failed(what + ". To run it again, remove the annotation " + notes.key(name(child.ref))),
                    null);
        }
        return true;
    }

    /** Notes how far a child has got, if it is a Job that will expire. */
    void note(DeclaredChild<?> child) {
        StoredObject job = child.state();
        if (job == null || !child.kind.equals(KindId.JOB) || job.isDeleting()) {
            return;
        }
        if (timeToLive(job) < 0) {
            notes.remove(List.of(name(child.ref)));
        } else {
            put(
                    child,
                    job,
                    child.isUpToDate() ? child.desired().declared() : Trees.text(notes.get(name(child.ref)), "digest"));
        }
    }

    /** Forgets a Job that the reconciler itself deletes, which is how it asks for another run. */
    void forget(Ref job) {
        notes.remove(List.of(name(job)));
    }

    /** Forgets the Jobs that are no longer declared. */
    void keepOnly(Set<ObjectKey> declared) {
        if (feeds.owned().containsKey(KindId.JOB)) {
            Set<String> surplus = new HashSet<>(notes.all().keySet());
            declared.stream()
                    .filter(key -> KindId.JOB.is(key.group(), key.kind()))
                    .forEach(key -> surplus.remove(name(key.ref())));
            notes.remove(surplus);
        }
    }

    private void put(DeclaredChild<?> child, StoredObject job, String digest) {
        JsonObject run = Trees.of("state", stateOf(job), "digest", digest);
        if (stateOf(job).equals(RUNNING)) {
            run.addProperty(
                    "keptUntil",
                    Instant.parse(job.metadataText("creationTimestamp"))
                            .plusSeconds(timeToLive(job))
                            .toString());
        }
        notes.put(name(child.ref), run);
    }

    private static boolean isRedeclared(DeclaredChild<?> child, JsonObject run) {
        String digest = Trees.text(run, "digest");
        return child.isBuildable()
                && !digest.isEmpty()
                && !digest.equals(child.desired().declared());
    }

    private boolean cannotHaveExpired(JsonObject run) {
        return clocks.now().truncatedTo(ChronoUnit.SECONDS).toString().compareTo(Trees.text(run, "keptUntil")) < 0;
    }

    private static long timeToLive(StoredObject job) {
        return Trees.number(job.tree("spec"), -1, "ttlSecondsAfterFinished");
    }

    private static String stateOf(StoredObject job) {
        return switch (Readiness.job(job.tree("status")).status()) {
            case READY -> COMPLETE;
            case FAILED -> FAILED;
            default -> RUNNING;
        };
    }

    private String name(Ref job) {
        boolean plain =
                job.namespace().equals(ownership.owner().ref().namespace()) && PrimaryNotes.isValidName(job.name());
        return plain ? job.name() : Long.toHexString(Digest.of(Marks.name(job)));
    }
}
