package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.codec.Digest;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.ChildStatus;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Readiness;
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
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a Job that has finished and expired from running again. How far each Job with a time to live has got is noted
 * on the primary, since the Job itself will be gone.
 */
final class JobRuns {
    // Annotations may take 256 KB in all.
    private static final int MOST_PAST_RUNS = 200;
    private static final String STATE = "state";
    private static final String DIGEST = "digest";
    private static final String ONCE = "once";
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
        boolean once = child.declaration.mode() == Declaration.Mode.RUN_ONCE;
        boolean leaving = holder == null || (ownership.isOurs(holder) && holder.isDeleting());
        JsonObject run = leaving && child.kind.equals(KindId.JOB) ? notes.get(name(child.ref)) : null;
        if (run == null) {
            return false;
        } else if (child.isBuildable() && Trees.text(run, DIGEST).isEmpty()) {
            run.addProperty(DIGEST, child.desired().declared());
        } else if (child.isBuildable()
                && !Trees.text(run, DIGEST).equals(child.desired().declared())) {
            return false;
        }
        if (Trees.text(run, STATE).equals(RUNNING)) {
            StoredObject last = holder != null ? holder : departed(child.ref);
            if (last != null ? stateOf(last).equals(RUNNING) : !once && cannotHaveExpired(run)) {
                // Someone has deleted it before its end.
                return false;
            } else if (last != null) {
                run = describe(last, Trees.text(run, DIGEST), once);
            }
        }
        notes.put(name(child.ref), run);
        if (Trees.text(run, STATE).equals(COMPLETE)) {
            child.settle(holder, new ChildStatus(ChildView.Status.READY, "it has completed, and is not run again"));
        } else {
            String what = Trees.text(run, STATE).equals(FAILED)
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

    /** Notes how far a child has got, if it is a Job that will expire or is to run once. */
    void note(DeclaredChild<?> child) {
        StoredObject job = child.state();
        if (job == null || !child.kind.equals(KindId.JOB) || job.isDeleting()) {
            return;
        }
        boolean once = child.declaration.mode() == Declaration.Mode.RUN_ONCE;
        JsonObject known = notes.get(name(child.ref));
        if (!once && timeToLive(job) < 0) {
            notes.remove(List.of(name(child.ref)));
        } else if (child.isUpToDate() && !once) {
            notes.put(name(child.ref), describe(job, child.desired().declared(), false));
        } else if (!once || !Trees.text(known, STATE).equals(COMPLETE)) {
            // A Job that is known to differ from its declaration gets a digest that matches none.
            String digest = known != null ? Trees.text(known, DIGEST) : child.isBuildable() ? "other" : "";
            notes.put(name(child.ref), describe(job, digest, once));
        }
    }

    /** Forgets a Job that the reconciler itself deletes, which is how it asks for another run. */
    void forget(Ref job) {
        if (Trees.at(notes.get(name(job)), ONCE) == null) {
            notes.remove(List.of(name(job)));
        }
    }

    /** Returns whether there is a run that would be forgotten with its declaration. */
    boolean hasRunsAtStake() {
        return feeds.owned().containsKey(KindId.JOB)
                && notes.all().values().stream().anyMatch(run -> !run.has(ONCE));
    }

    /** Forgets the Jobs that are no longer declared, except for the latest that have run once. */
    void keepOnly(Set<ObjectKey> declared) {
        Feed feed = feeds.owned().get(KindId.JOB);
        if (feed == null) {
            return;
        }
        Map<String, JsonObject> surplus = notes.all();
        declared.stream()
                .filter(key -> KindId.JOB.is(key.group(), key.kind()))
                .forEach(key -> surplus.remove(name(key.ref())));
        surplus.replaceAll((name, run) -> {
            Ref ref = new Ref(ownership.owner().ref().namespace(), name);
            StoredObject last = run.has(ONCE) && Trees.text(run, STATE).equals(RUNNING)
                    ? Optional.ofNullable(feed.peek(ref)).orElseGet(() -> departed(ref))
                    : null;
            JsonObject now = last == null ? run : describe(last, "", true);
            notes.put(name, now);
            return now;
        });
        surplus.entrySet().stream()
                .filter(each -> each.getValue().has(ONCE)
                        && !Trees.text(each.getValue(), STATE).equals(RUNNING))
                .sorted(Comparator.comparing((Map.Entry<String, JsonObject> each) -> Trees.text(each.getValue(), ONCE))
                        .reversed())
                .limit(MOST_PAST_RUNS)
                .map(Map.Entry::getKey)
                .toList()
                .forEach(surplus::remove);
        notes.remove(surplus.keySet());
    }

    private static JsonObject describe(StoredObject job, String digest, boolean once) {
        JsonObject run = Trees.of(STATE, stateOf(job), DIGEST, digest);
        String created = job.metadataText("creationTimestamp");
        if (once) {
            run.addProperty(ONCE, created);
        } else if (stateOf(job).equals(RUNNING)) {
            run.addProperty(
                    "keptUntil",
                    Instant.parse(created).plusSeconds(timeToLive(job)).toString());
        }
        return run;
    }

    private @Nullable StoredObject departed(Ref job) {
        return requireNonNull(feeds.owned().get(KindId.JOB))
                .departed(job)
                .filter(ownership::isOurs)
                .orElse(null);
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
