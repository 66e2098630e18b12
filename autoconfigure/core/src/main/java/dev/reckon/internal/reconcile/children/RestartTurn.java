package dev.reckon.internal.reconcile.children;

import com.google.gson.JsonObject;
import dev.reckon.internal.cluster.Draft;
import dev.reckon.internal.decide.RestartStage;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.reconcile.status.WantedCondition;
import dev.reckon.internal.spec.OperatorSpec;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pass's part in the staged restarts. */
public final class RestartTurn {
    // In case the wake-up for a free place went to a resource that did not take it.
    private static final Duration QUEUE_POLL = Duration.ofSeconds(30);

    private final RestartPlaces places;
    private final PrimaryWriter primary;
    private final String type;
    private final boolean on;
    private final boolean edited;
    private RestartStage stage;
    private boolean queued;
    private boolean asked;

    public RestartTurn(RestartPlaces places, PrimaryWriter primary, OperatorSpec spec) {
        StoredObject seen = primary.current();
        this.places = places;
        this.primary = primary;
        this.type = spec.conditionBeside(RestartStage.CONDITION);
        this.on = places.isOn() && spec.stagesRestarts() && primary.hasStatusSubresource() && !seen.isDeleting();
        this.stage = on ? RestartPlaces.stageOf(seen, spec) : RestartStage.NONE;
        this.edited = on && (primary.reportedGeneration() != seen.generation() || stage == RestartStage.EDITED);
    }

    /** Returns whether a restart needs a place that the primary does not have. */
    boolean isStaged() {
        return on && !edited && stage != RestartStage.RESTARTING;
    }

    boolean isQueued() {
        return queued;
    }

    /** Returns whether Pods may restart now. A place is stored before that, so no crash can lose it. */
    boolean mayRestart() {
        if (isStaged() && !queued) {
            asked = true;
            queued = !places.take(
                    primary.current().uid(),
                    () -> primary.checkpoint(new JsonObject(), List.of(conditionOf(RestartStage.RESTARTING))));
            stage = queued ? stage : RestartStage.RESTARTING;
        }
        return !queued;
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
        return conditionOf(stage.after(ready, edited, queued));
    }

    private WantedCondition conditionOf(RestartStage wanted) {
        return wanted == RestartStage.NONE
                ? WantedCondition.absent(type, "")
                : new WantedCondition(type, wanted == RestartStage.RESTARTING, wanted.reason(), wanted.message());
    }
}
