package dev.reckon.internal.reconcile;

import com.google.gson.JsonObject;
import dev.reckon.ClusterException;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.codec.Digest;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.Family;
import dev.reckon.internal.reconcile.children.Owner;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.record.PrimaryRecord;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * Lets the last edit of a primary count at its deletion. The children have the options of their last declaration, and
 * an edit may have been made just to keep them.
 *
 * <p>Three things show an edit that has not reached them: the generation in the status, a digest in memory, which also
 * covers labels and annotations, and a note in the record, once a pass has seen the edit and has ended too early.
 */
public final class LastEdit {

    /**
     * What earlier passes have found.
     *
     * @param seen a digest of the primary as the reconciler last had it; 0 if that is not known
     * @param stuck whether a replay has been cut off, as the next would be
     */
    public record Memo(long seen, boolean stuck) {
        public static final Memo NONE = new Memo(0, false);
    }

    private final PrimaryWriter primary;
    private final PrimaryRecord record;
    private final Family children;
    private final StoredObject state;
    private final long seen;
    private boolean stuck;
    private boolean answered;

    LastEdit(Owner owner, Family children, Memo previous) {
        this.primary = owner.writer();
        this.record = owner.record();
        this.children = children;
        this.state = primary.current();
        this.seen = previous.seen();
        this.stuck = previous.stuck();
    }

    /**
     * Takes in that the reconciler has run for a living primary.
     *
     * @param isWhole whether it has declared all that it wants, in every cluster
     */
    void afterReconcile(boolean isWhole) {
        boolean noted = isNoted();
        // With no finalizer there is no teardown.
        if (primary.hasFinalizer() && (noted || (!isWhole && isEdited(state.generation())))) {
            note(!isWhole && (children.isAbroad() || children.home().mayLoseUndeclared()));
        }
        answered = true;
    }

    /** Returns whether the children of a deleted primary may have options that it no longer gives. */
    boolean isOpen() {
        return seen != digestOf(state) || isNoted();
    }

    /** Returns whether the status has to keep its generation, since only that shows an edit before the deletion. */
    boolean needsOldGeneration() {
        return !answered && state.isDeleting() && primary.hasFinalizer() && isBehind(state.generation() - 1);
    }

    /** Takes from the children the consent that a replay does not give. Returns what has to be waited for first. */
    @Nullable
    String follow(Replay replay) {
        boolean again = !stuck;
        stuck = true;
        Replay.Result replayed = replay.run(again);
        replay.caller().guard().check();
        stuck = !again || replayed.thrown() instanceof Superseded;
        if (replayed.thrown() instanceof ClusterException failure && Verdict.mayPass(failure)) {
            throw failure;
        }
        String obstacle = replayed.children().outOfSight();
        if (obstacle == null) {
            // The deletion itself has raised the generation.
            children.withdrawConsentLike(
                    replayed.children(), !replayed.isWhole() && (isNoted() || isEdited(state.generation() - 1)));
        }
        return obstacle;
    }

    /** Takes in that the teardown goes ahead. */
    void close() {
        if (isNoted()) {
            note(false);
        }
        answered = true;
    }

    Memo memo() {
        long known = !primary.hasFinalizer() ? 0 : answered ? digestOf(primary.accounted()) : seen;
        return known == 0 && !stuck ? Memo.NONE : new Memo(known, stuck && !answered);
    }

    private boolean isEdited(long generation) {
        return seen != 0 ? seen != digestOf(state) : isBehind(generation);
    }

    private boolean isBehind(long generation) {
        // A reconciler that keeps no condition reports none, and the first generation is no edit.
        return Math.max(primary.reportedGeneration(), 1) < generation;
    }

    private boolean isNoted() {
        return record.get(NoteId.UNFOLLOWED_EDIT) != null;
    }

    private void note(boolean unfollowed) {
        record.putRegardless(Collections.singletonMap(NoteId.UNFOLLOWED_EDIT, unfollowed ? new JsonObject() : null));
    }

    /** Covers all that the author of a resource can edit, other than its pause. */
    private static long digestOf(StoredObject primary) {
        JsonObject metadata = primary.tree("metadata");
        Trees.object(metadata, "annotations").keySet().removeIf(key -> Marks.isNote(key) || key.equals(Marks.PAUSED));
        return Digest.combine(
                primary.contentDigest(),
                Digest.combine(
                        Digest.of(Trees.object(metadata, "labels")), Digest.of(Trees.object(metadata, "annotations"))));
    }
}
