package dev.reckon.internal.reconcile;

import com.google.gson.JsonObject;
import dev.reckon.ClusterException;
import dev.reckon.internal.codec.Digest;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.model.Conditions;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.Family;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.spec.OperatorSpec;
import org.jspecify.annotations.Nullable;

/**
 * Lets the last edit of a primary count at its deletion. The children have the options of their last declaration, and
 * an edit may have been made just to keep them. Only a pass that ends ready has certainly declared them all.
 */
public final class LastEdit {

    /**
     * What earlier passes have found.
     *
     * @param followed a digest of the primary that the children's options are known to follow from; 0 if none is known
     * @param stuck whether a replay has been cut off, as the next would be
     */
    public record Memo(long followed, boolean stuck) {
        public static final Memo NONE = new Memo(0, false);
    }

    private final OperatorSpec spec;
    private final PrimaryWriter primary;
    private final StoredObject seen;
    private final boolean matters;
    private final long followed;
    private boolean stuck;
    private boolean done;

    LastEdit(OperatorSpec spec, PrimaryWriter primary, Memo previous) {
        this.spec = spec;
        this.primary = primary;
        this.seen = primary.current();
        this.matters = spec.mayOwn(Stake::canHaveData) || spec.mayOwnRemotely(Stake::canHaveData);
        this.followed = previous.followed();
        this.stuck = previous.stuck();
    }

    /** Returns whether the primary awaits its teardown, and may have an edit that its children do not show. */
    boolean isOpen() {
        if (done || !seen.isDeleting() || !primary.hasFinalizer()) {
            return false;
        }
        // A deletion raises the generation, and the status names that one only once nothing is open.
        return followed != 0
                ? followed != digestOf(seen)
                : primary.reportedGeneration() != Math.max(1, seen.generation()) && (matters || isInDoubt());
    }

    /** Takes in that the teardown goes ahead. */
    void close() {
        done = true;
    }

    /** Takes from the children the consent that a replay does not give. Returns what has to be waited for first. */
    @Nullable
    String follow(Replay replay, Family children) {
        boolean again = !stuck;
        stuck = true;
        Replay.Result replayed = replay.run(again);
        replay.caller().guard().check();
        stuck = !again;
        if (replayed.thrown() instanceof ClusterException failure && Verdict.mayPass(failure)) {
            throw failure;
        }
        String obstacle = replayed.children().outOfSight();
        if (obstacle == null) {
            children.withdrawConsentLike(replayed.children(), !replayed.isWhole() && isInDoubt());
        }
        return obstacle;
    }

    Memo memo(boolean ready) {
        boolean isNew = followed == 0 && seen.statusDigest() == 0 && spec.keepsCondition() && seen.generation() == 1;
        if (done || (matters && (ready || isNew || followed == digestOf(seen)))) {
            return new Memo(digestOf(primary.accounted()), false);
        }
        return followed == 0 && !stuck ? Memo.NONE : new Memo(followed, stuck);
    }

    /** Returns whether there is a sign of an edit. After a restart, only the generations can give one. */
    private boolean isInDoubt() {
        long edited = seen.generation() - 1;
        boolean wasReady =
                Conditions.isTrue(seen.tree("status"), spec.condition()) && primary.reportedGeneration() >= edited;
        return followed != 0 || (edited > 1 && !wasReady);
    }

    /** Covers all that the author of a resource can edit. */
    private static long digestOf(StoredObject primary) {
        JsonObject metadata = primary.tree("metadata");
        Trees.object(metadata, "annotations").keySet().removeIf(Marks::isNote);
        return Digest.combine(
                primary.contentDigest(),
                Digest.combine(
                        Digest.of(Trees.object(metadata, "labels")), Digest.of(Trees.object(metadata, "annotations"))));
    }
}
