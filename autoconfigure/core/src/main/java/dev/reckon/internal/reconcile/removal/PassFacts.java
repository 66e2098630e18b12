package dev.reckon.internal.reconcile.removal;

import dev.reckon.Pruning;
import dev.reckon.internal.model.ObjectKey;
import org.jspecify.annotations.Nullable;

/**
 * What a finished pass did, as far as that shows whether it meant to leave children out.
 *
 * @param saidPrune whether the reconciler called {@code prune}
 * @param failed whether a call on the pass threw
 * @param waitingFor what it gave to {@code waitFor}, if it called that
 * @param requeued whether it called {@code requeueAfter}
 * @param changedSpec whether the spec is no longer the one that it began with
 * @param outdated whether that is not the doing of the reconciler's own copy
 * @param unfit an object that one of its lists left out because it does not fit its class, if there is one
 */
public record PassFacts(
        Pruning pruning,
        boolean saidPrune,
        boolean failed,
        @Nullable String waitingFor,

        boolean requeued,
        boolean changedSpec,
        boolean outdated,
        @Nullable ObjectKey unfit) {

    /** Returns whether the reconciler has declared all that it wants, as far as its lists showed it. */
    public boolean ranToItsEnd() {
        return saidPrune && !failed;
    }

    /**
     * Returns whether the reconciler has asked for all that it holds and claims. One with nothing to prune cannot say
     * that it has got to its end, and is taken to unless it waits.
     */
    public boolean askedForAll(boolean expectsPrune) {
        return !failed && !outdated && (saidPrune || (!expectsPrune && waitingFor == null));
    }

    /** Returns whether what the pass has left out is certainly not wanted. */
    public boolean isWhole() {
        return ranToItsEnd() && unfit == null && !outdated;
    }

    /** Returns these facts for children of which the pass may not have declared all, because it waits for something. */
    public PassFacts awaiting(String what) {
        return new PassFacts(pruning, false, failed, what, false, changedSpec, outdated, unfit);
    }
}
