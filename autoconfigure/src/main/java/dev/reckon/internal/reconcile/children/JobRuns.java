package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.codec.Digest;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.DesiredState;
import dev.reckon.internal.decide.JobRun;
import dev.reckon.internal.decide.Mode;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.reconcile.status.PrimaryNotes;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.support.Clocks;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the {@link JobRun} of each Job that expires or is to run once, so that it does not run again when it is gone.
 */
final class JobRuns {
    // Annotations may take 256 KB in all.
    private static final int MOST_PAST_RUNS = 200;

    private final PrimaryNotes notes;
    private final @Nullable Feed feed;
    private final Ownership ownership;
    private final Clocks clocks;

    JobRuns(PrimaryWriter primary, ReconcilerFeeds feeds, Ownership ownership, Clocks clocks) {
        this.notes = new PrimaryNotes(primary, feeds.spec(), "job");
        this.feed = feeds.owned().get(KindId.JOB);
        this.ownership = ownership;
        this.clocks = clocks;
    }

    /** Returns the decision on a Job whose run is over, and that is gone or going. Returns null for any other child. */
    @Nullable
    Decision verdict(DeclaredChild<?> child, @Nullable StoredObject holder, @Nullable DesiredState desired) {
        boolean leaving =
                child.kind.equals(KindId.JOB) && (holder == null || (ownership.isOurs(holder) && holder.isDeleting()));
        JobRun known = leaving ? get(child.ref) : null;
        JobRun ended = known == null
                ? null
                : known.ended(
                        child.declaration.mode(),
                        desired == null ? null : desired.declared(),
                        holder != null ? holder : departed(child.ref),
                        clocks.now());
        if (ended == null) {
            return null;
        }
        notes.put(name(child.ref), ended.toJson());
        return ended.verdict(notes.key(name(child.ref)));
    }

    /** Notes how far a child has got, if it is a Job that will expire or is to run once. */
    void note(DeclaredChild<?> child, @Nullable DesiredState desired) {
        StoredObject job = child.state();
        if (job == null || !child.kind.equals(KindId.JOB) || job.isDeleting()) {
            return;
        }
        boolean once = child.declaration.mode() == Mode.RUN_ONCE;
        JobRun known = get(child.ref);
        if (!once && JobRun.timeToLive(job.tree("spec")) < 0) {
            notes.remove(List.of(name(child.ref)));
        } else if (desired != null && child.isUpToDate() && !once) {
            notes.put(name(child.ref), JobRun.of(job, desired.declared(), false).toJson());
        } else if (!once || known == null || known.state() != JobRun.State.COMPLETE) {
            // A Job that is known to differ from its declaration gets a digest that matches none.
            String digest = known != null ? known.digest() : desired != null && !once ? "other" : "";
            notes.put(name(child.ref), JobRun.of(job, digest, once).toJson());
        }
    }

    /** Forgets a Job that the reconciler itself deletes, which is how it asks for another run. */
    void forget(Ref job) {
        JobRun known = get(job);
        if (known != null && !known.isOnce()) {
            notes.remove(List.of(name(job)));
        }
    }

    /** Returns whether there is a run that would be forgotten with its declaration. */
    boolean hasRunsAtStake() {
        return feed != null && notes.all().values().stream().map(JobRun::parse).anyMatch(run -> !run.isOnce());
    }

    /** Notes how the Jobs have ended that run once and are no longer declared. Call it before they are pruned. */
    void noteUndeclared(Set<ObjectKey> declared) {
        undeclared(declared).forEach((name, run) -> {
            Ref ref = new Ref(ownership.owner().ref().namespace(), name);
            StoredObject last = run.isOnce() && run.state() == JobRun.State.RUNNING
                    ? Optional.ofNullable(requireNonNull(feed).peek(ref))
                            .filter(ownership::isOurs)
                            .orElseGet(() -> departed(ref))
                    : null;
            if (last != null) {
                notes.put(name, JobRun.of(last, "", true).toJson());
            }
        });
    }

    /** Forgets the Jobs that are no longer declared, except for the latest of those that run once. */
    void keepOnly(Set<ObjectKey> declared) {
        Map<String, JobRun> surplus = undeclared(declared);
        surplus.entrySet().stream()
                .filter(each -> each.getValue().isOnce())
                .sorted(Comparator.comparing((Map.Entry<String, JobRun> each) ->
                                each.getValue().once())
                        .reversed())
                .limit(MOST_PAST_RUNS)
                .map(Map.Entry::getKey)
                .toList()
                .forEach(surplus::remove);
        if (!surplus.isEmpty()) {
            notes.remove(surplus.keySet());
        }
    }

    private Map<String, JobRun> undeclared(Set<ObjectKey> declared) {
        Map<String, JobRun> runs = new TreeMap<>();
        if (feed != null) {
            notes.all().forEach((name, note) -> runs.put(name, JobRun.parse(note)));
            declared.stream()
                    .filter(key -> KindId.JOB.is(key.group(), key.kind()))
                    .forEach(key -> runs.remove(name(key.ref())));
        }
        return runs;
    }

    private @Nullable JobRun get(Ref job) {
        JsonObject note = notes.get(name(job));
        return note == null ? null : JobRun.parse(note);
    }

    private @Nullable StoredObject departed(Ref job) {
        return requireNonNull(feed).departed(job).filter(ownership::isOurs).orElse(null);
    }

    private String name(Ref job) {
        boolean plain =
                job.namespace().equals(ownership.owner().ref().namespace()) && PrimaryNotes.isValidName(job.name());
        return plain ? job.name() : Long.toHexString(Digest.of(Marks.name(job)));
    }
}
