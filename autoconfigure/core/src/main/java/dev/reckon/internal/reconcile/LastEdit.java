package dev.reckon.internal.reconcile;

import com.google.gson.JsonObject;
import dev.reckon.ClusterException;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.codec.Digest;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.Conditions;
import dev.reckon.internal.model.ManagedFields;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.Family;
import dev.reckon.internal.reconcile.children.Owner;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.record.PrimaryRecord;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.spec.OperatorSpec;
import java.util.Collections;
import java.util.Comparator;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Lets the last edit of a primary count at its deletion. The children have the options of their last declaration, and
 * an edit may have been made just to keep them.
 *
 * <p>While the operator runs, a digest in memory shows an edit. After a restart, the generation in the status does, and
 * for labels and annotations, the times in {@code managedFields}. A note in the record does once a pass has seen the
 * edit and has ended too early. With none of these the reconciler is not replayed, since it may be careless with the
 * world outside.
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

    private final OperatorSpec spec;
    private final PrimaryWriter primary;
    private final PrimaryRecord record;
    private final Family children;
    private final StoredObject state;
    private final long seen;
    private boolean stuck;
    private boolean answered;

    LastEdit(OperatorSpec spec, Owner owner, Family children, Memo previous) {
        this.spec = spec;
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
     * @param gotToTheEnd whether it has declared all that it wants
     */
    void afterReconcile(boolean gotToTheEnd) {
        boolean isWhole = gotToTheEnd && children.sawAll();
        // With no finalizer there is no teardown.
        if (primary.hasFinalizer() && (isNoted() || (!isWhole && isEdited()))) {
            note(!isWhole && (children.isAbroad() || children.home().mayLoseUndeclared()));
        }
        answered = true;
    }

    /** Returns whether the children of a deleted primary may have options that it no longer gives. */
    boolean isOpen() {
        return isNoted() || isEdited() || (seen == 0 && mayBeEdited());
    }

    /** Returns whether the status has to keep its generation, since only that shows an edit before the deletion. */
    boolean needsOldGeneration() {
        return !answered && state.isDeleting() && primary.hasFinalizer() && isBehind();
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
            children.withdrawConsentLike(replayed.children(), !replayed.isWhole() && (isNoted() || isEdited()));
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

    private boolean isEdited() {
        return seen != 0 ? seen != digestOf(state) : isBehind();
    }

    private boolean isBehind() {
        long reported = primary.reportedGeneration();
        // A deletion raises the generation too, unless the status has counted that.
        boolean newlyDeleted =
                state.isDeleting() && !Verdict.isOfADeletion(Conditions.find(state.tree("status"), spec.condition()));
        return reported != 0 && reported < state.generation() - (newlyDeleted ? 1 : 0);
    }

    /** Returns whether someone has written, no earlier than the reconciler, what no generation in the status covers. */
    private boolean mayBeEdited() {
        String manager = Marks.manager(spec.name());
        String ours = state.managedFields().stream()
                .filter(entry -> entry.manager().equals(manager))
                .map(ManagedFields::time)
                .reduce("", BinaryOperator.maxBy(Comparator.naturalOrder()));
        return state.managedFields().stream()
                .filter(entry -> Marks.reconcilerOf(entry.manager()) == null
                        && entry.time().compareTo(ours) >= 0)
                .map(ManagedFields::fields)
                .anyMatch(fields -> Trees.object(fields, "f:metadata").has("f:labels")
                        || Trees.object(fields, "f:metadata").has("f:annotations")
                        || (fields.has("f:spec") && primary.reportedGeneration() == 0 && state.generation() > 2));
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
