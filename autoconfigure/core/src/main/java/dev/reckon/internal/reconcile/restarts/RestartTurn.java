package dev.reckon.internal.reconcile.restarts;

import com.google.gson.JsonObject;
import dev.reckon.internal.cluster.Draft;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.ChildStatus;
import dev.reckon.internal.decide.Needs;
import dev.reckon.internal.decide.Readiness;
import dev.reckon.internal.decide.Workloads;
import dev.reckon.internal.model.Conditions;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.record.PrimaryRecord;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.reconcile.status.WantedCondition;
import dev.reckon.internal.spec.OperatorSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pass's part in the staged restarts. */
public final class RestartTurn {
    // In case the wake-up for a free place went to a resource that did not take it.
    private static final Duration QUEUE_POLL = Duration.ofSeconds(30);

    private static final String WORKLOADS = "workloads";

    private final RestartPlaces places;
    private final PrimaryWriter primary;
    private final PrimaryRecord record;
    private final TrackedReads reads;
    private final String type;
    private final boolean on;
    private final boolean edited;
    private RestartStage stage;
    private boolean queued;
    private boolean asked;
    private boolean stalled;

    public RestartTurn(RestartPlaces places, PrimaryWriter primary, PrimaryRecord record, TrackedReads reads) {
        OperatorSpec spec = reads.feeds().spec();
        StoredObject seen = primary.current();
        this.record = record;
        this.reads = reads;
        this.places = places;
        this.primary = primary;
        this.type = spec.conditionBeside(RestartStage.CONDITION);
        this.on = places.isOn() && spec.stagesRestarts() && primary.hasStatusSubresource() && !seen.isDeleting();
        this.stage = on ? RestartPlaces.stageOf(seen, spec) : RestartStage.NONE;
        this.edited = on && (primary.reportedGeneration() != seen.generation() || stage == RestartStage.EDITED);
    }

    /** Returns whether a restart needs a place that the primary does not have. */
    public boolean isStaged() {
        return on && !edited && stage != RestartStage.RESTARTING;
    }

    public boolean isQueued() {
        return queued;
    }

    /** Returns whether Pods may restart now. A place is stored before that, so no crash can lose it. */
    public boolean mayRestart() {
        if (isStaged() && !queued) {
            asked = true;
            queued = !places.take(primary.current().uid(), this::storePlace);
            stage = queued ? stage : RestartStage.RESTARTING;
        }
        return !queued;
    }

    /**
     * Takes in that a hook or a budget holds a healthy roll up. A place that was taken before some time is then given
     * up.
     */
    public void stalled(Instant takenBefore) {
        String since = Conditions.text(primary.current().tree("status"), type, "lastTransitionTime");
        stalled |= !since.isEmpty() && Instant.parse(since).isBefore(takenBefore);
    }

    /** Gives up the place of a primary that will get no further pass. */
    public void leave() {
        if (stage != RestartStage.NONE) {
            primary.keepGeneration(true);
            primary.finish(Draft.Patches.none(), List.of(conditionOf(RestartStage.NONE)));
        }
    }

    public @Nullable Duration lookAgain() {
        return queued ? QUEUE_POLL : null;
    }

    /** Returns the condition of a pass that has ended. */
    public WantedCondition condition(boolean ready) {
        if (on && !asked) {
            places.settled(primary.current().uid());
        }
        JsonObject note = record.get(NoteId.RESTARTING);
        boolean unharmed = note != null
                ? workloads(false).noneMatch(Trees.texts(note, WORKLOADS)::contains)
                : stalled && workloads(false).findAny().isEmpty();
        return conditionOf(stage.after(ready || (unharmed && stage == RestartStage.RESTARTING), edited, queued));
    }

    /** Returns the condition of a primary that is paused, and so would keep a place for as long as that lasts. */
    public Optional<WantedCondition> whilePaused() {
        return stage == RestartStage.RESTARTING ? Optional.of(conditionOf(RestartStage.NONE)) : Optional.empty();
    }

    /** Drops the note of a place that has been given up. Call it once the status is written. */
    public void tidy() {
        if (record.get(NoteId.RESTARTING) != null
                && RestartPlaces.stageOf(primary.current(), reads.feeds().spec()) != RestartStage.RESTARTING) {
            record.remove(List.of(NoteId.RESTARTING));
        }
    }

    /**
     * A primary that is not ready beforehand may never get ready. It keeps its place only for those of its workloads
     * that are.
     */
    private void storePlace() {
        if (Conditions.isTrue(
                primary.current().tree("status"), reads.feeds().spec().condition())) {
            record.remove(List.of(NoteId.RESTARTING));
        } else {
            record.put(
                    NoteId.RESTARTING,
                    Trees.holding(
                            WORKLOADS, Trees.strings(workloads(true).sorted().toList())));
        }
        primary.checkpoint(new JsonObject(), List.of(conditionOf(RestartStage.RESTARTING)));
    }

    private Stream<String> workloads(boolean ready) {
        StoredObject owner = primary.current();
        return reads.searchable().stream()
                .flatMap(kind -> reads.claiming(kind, owner.uid()).stream())
                .filter(child -> Workloads.runsPods(child)
                        && ready
                                == (!child.isDeleting()
                                        && Readiness.of(child, false, storageClass -> false)
                                                .equals(ChildStatus.READY)))
                .map(child -> Needs.mark(child.key(), owner.ref()));
    }

    private WantedCondition conditionOf(RestartStage wanted) {
        return wanted == RestartStage.NONE
                ? WantedCondition.absent(type, "")
                : new WantedCondition(type, wanted == RestartStage.RESTARTING, wanted.reason(), wanted.message());
    }
}
