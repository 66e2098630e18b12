package dev.reckon.internal.reconcile;

import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.NotReadyReason;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.view.State;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a reconciler has said in one pass, besides its children and its entries. */
final class Statements {
    final OwnConditions conditions;

    @Nullable
    Duration requeueAfter;

    @Nullable
    String waitingFor;

    boolean saidPrune;

    /** The first object that a list has left out, because it does not fit its class. */
    volatile @Nullable ObjectKey unfit;

    Statements(OperatorSpec spec, Redactor redactor) {
        this.conditions = new OwnConditions(spec, redactor);
    }

    /** Returns whether the reconciler has shown that it did not return before its last declaration. */
    boolean gotToTheEnd() {
        return saidPrune && waitingFor == null;
    }

    void leftOut(StoredObject object) {
        unfit = unfit == null ? object.key() : unfit;
    }

    /**
     * Returns the verdict of a pass that has called {@code waitFor}.
     *
     * @param children a failure among them is never hidden behind the wait
     */
    Verdict waiting(State state, @Nullable NotReadyReason children) {
        Verdict verdict = children != null && children.failed()
                ? Verdict.of(children)
                : Verdict.waiting(state, "Waiting for " + waitingFor + ".", false);
        // It waits for something that no watch reports, unless it has set a pace of its own.
        return requeueAfter == null ? verdict.withPoll() : verdict;
    }
}
