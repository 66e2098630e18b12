package dev.reckon.internal.reconcile.inventory;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.ClusterException;
import dev.reckon.Ref;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Mode;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.DeclaredChild;
import dev.reckon.internal.reconcile.children.DesiredState;
import dev.reckon.internal.reconcile.children.Site;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.record.Notes;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps the {@link JobRun} of each Job, so that it does not run again when it is gone. */
public final class JobRuns {
    // Annotations may take 256 KB in all.
    private static final int MOST_PAST_RUNS = 200;

    private final Notes record;
    private final KubeCluster cluster;
    private final TrackedReads reads;
    private final Ownership ownership;
    private final Set<NoteId> unstarted;

    public JobRuns(Site site, Set<NoteId> unstarted) {
        this.record = site.notes();
        this.cluster = site.cluster();
        this.reads = site.reads();
        this.ownership = site.ownership();
        this.unstarted = new HashSet<>(unstarted);
    }

    public Set<NoteId> unstarted() {
        return Set.copyOf(unstarted);
    }

    /** Returns the decision on a Job whose run is over, and that is gone or going. Returns null for any other child. */
    @Nullable
    Decision verdict(DeclaredChild<?> child, @Nullable StoredObject holder, @Nullable DesiredState desired) {
        boolean leaving = child.kind.equals(KindId.JOB) && (holder == null || holder.isDeleting());
        JobRun known = leaving ? get(id(child.ref)) : null;
        if (known == null || (known.state() == JobRun.State.RUNNING && unstarted.contains(id(child.ref)))) {
            return null;
        }
        JobRun ended = known.ended(
                child.declaration.mode(),
                desired == null ? null : desired.declared(),
                holder != null ? holder : departed(child.ref, known),
                cluster.clocks().now());
        if (ended == null) {
            return null;
        } else if (wasNeverCreated(child.ref, ended)) {
            unstarted.add(id(child.ref));
            return null;
        }
        record.put(id(child.ref), ended.started().toJson());
        return ended.verdict(record.annotation(id(child.ref)));
    }

    /**
     * Creates a child. If it is a Job, the intent is stored first, because the operator may die before it can store
     * anything else, and the Job may be gone by the time that it is back.
     *
     * @param acceptable asks by a dry run whether the server would take the child
     */
    public StoredObject start(
            DeclaredChild<?> child, DesiredState desired, BooleanSupplier acceptable, Supplier<StoredObject> create) {
        JobRun intent = child.kind.equals(KindId.JOB)
                ? JobRun.intended(
                        child.declaration.mode(),
                        desired,
                        cluster.clocks().now(),
                        ownership.owner().uid() + "/"
                                + requireNonNull(reads.childFeed(KindId.JOB)).version())
                : null;
        // A Job that a quota refuses every few seconds must not cost its primary four writes each time.
        if (intent == null || (!unstarted.add(id(child.ref)) && !acceptable.getAsBoolean())) {
            return create.get();
        }
        NoteId id = id(child.ref);
        JobRun before = get(id);
        record.put(id, intent.toJson());
        try {
            StoredObject job = create.get();
            unstarted.remove(id);
            return job;
        } catch (ClusterException failure) {
            if (failure.mayHaveLanded()) {
                unstarted.remove(id);
            } else if (failure.code() != 0 && failure.code() != 429) {
                record.putRegardless(Collections.singletonMap(
                        id, before == null || before.state() == JobRun.State.RUNNING ? null : before.toJson()));
            }
            throw failure;
        }
    }

    /** Notes how far a child has got, if it is a Job. */
    void note(DeclaredChild<?> child, @Nullable DesiredState desired) {
        StoredObject job = child.state();
        if (job == null || !child.kind.equals(KindId.JOB) || job.isDeleting()) {
            return;
        }
        NoteId id = id(child.ref);
        boolean once = child.declaration.mode() == Mode.RUN_ONCE;
        JobRun known = get(id);
        unstarted.remove(id);
        if (JobRun.mayBeRetried(job, child.declaration.mode())) {
            record.remove(List.of(id));
        } else if (desired != null && child.isUpToDate() && !once) {
            update(id, JobRun.of(job, desired.declared(), false));
        } else if (!once || known == null || known.state() != JobRun.State.COMPLETE) {
            // A Job that is known to differ from its declaration gets a digest that matches none.
            update(id, JobRun.of(job, known != null ? known.digest() : desired != null && !once ? "other" : "", once));
        }
    }

    /** Notes a declared Job that has completed, if an earlier release has left it with no note. */
    public void noteCompleted(StoredObject job) {
        JobRun run = JobRun.of(job, "", false);
        if (run.state() == JobRun.State.COMPLETE
                && Placement.storedOn(job).wasDeclared()
                && get(id(job.ref())) == null) {
            record.put(id(job.ref()), run.toJson());
        }
    }

    /** Forgets a Job that the reconciler itself deletes, which is how it asks for another run. */
    void forget(Ref job) {
        JobRun known = get(id(job));
        if (known != null && !known.isOnce()) {
            record.remove(List.of(id(job)));
        }
    }

    /**
     * Notes how the Jobs have ended that run once and are no longer declared. Call it before they are pruned.
     *
     * @param leftovers the children that exist and are not declared
     */
    public void noteUndeclared(Set<ObjectKey> declared, List<StoredObject> leftovers) {
        undeclared(declared).forEach((id, run) -> {
            if (run.isOnce() && run.state() == JobRun.State.RUNNING) {
                leftovers.stream()
                        .filter(job ->
                                job.kind().equals(KindId.JOB) && id(job.ref()).equals(id))
                        .findFirst()
                        .or(() -> Optional.ofNullable(
                                departed(new Ref(ownership.owner().ref().namespace(), id.name()), run)))
                        .ifPresent(last -> update(id, JobRun.of(last, "", true)));
            }
        });
    }

    /** Forgets the Jobs that are no longer declared, except for the latest of those that run once. */
    void keepOnly(Set<ObjectKey> declared) {
        Map<NoteId, JobRun> surplus = undeclared(declared);
        if (surplus.isEmpty()) {
            return;
        }
        surplus.entrySet().stream()
                .filter(each -> each.getValue().isOnce())
                .sorted(Comparator.comparing((Map.Entry<NoteId, JobRun> each) ->
                                each.getValue().once())
                        .reversed())
                .limit(MOST_PAST_RUNS)
                .map(Map.Entry::getKey)
                .toList()
                .forEach(surplus::remove);
        record.remove(surplus.keySet());
    }

    /** The API server keeps the changes of the last few minutes, which is enough to tell after a quick restart. */
    private boolean wasNeverCreated(Ref job, JobRun run) {
        String prefix = ownership.owner().uid() + "/";
        return run.since().startsWith(prefix)
                && cluster.transport()
                        .isUnchangedSince(
                                cluster.discovery().resource(KindId.JOB),
                                job,
                                run.since().substring(prefix.length()));
    }

    private void update(NoteId id, JobRun run) {
        if (!run.addsNothingTo(get(id))) {
            record.put(id, run.toJson());
        }
    }

    private Map<NoteId, JobRun> undeclared(Set<ObjectKey> declared) {
        Map<NoteId, JobRun> runs = new TreeMap<>();
        if (reads.feeds().mayOwn(KindId.JOB)) {
            record.all(NoteId.JOB).forEach((name, note) -> runs.put(new NoteId(NoteId.JOB, name), JobRun.parse(note)));
            declared.stream()
                    .filter(key -> KindId.JOB.is(key.group(), key.kind()))
                    .forEach(key -> runs.remove(id(key.ref())));
        }
        return runs;
    }

    private @Nullable JobRun get(NoteId id) {
        JsonObject note = record.get(id);
        return note == null ? null : JobRun.parse(note);
    }

    private @Nullable StoredObject departed(Ref job, JobRun run) {
        return Optional.ofNullable(reads.childFeed(KindId.JOB))
                .flatMap(feed -> feed.departed(job))
                .filter(ownership::isOurs)
                .filter(run::mayBe)
                .orElse(null);
    }

    private NoteId id(Ref job) {
        return NoteId.of(NoteId.JOB, "", job, ownership.owner().ref());
    }
}
