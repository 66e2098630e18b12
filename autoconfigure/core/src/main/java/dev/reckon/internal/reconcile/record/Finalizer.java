package dev.reckon.internal.reconcile.record;

import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.Shard;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.spec.OperatorSpec;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The reconciler's finalizer on one primary, and the only code that decides whether that needs it. */
public final class Finalizer {
    private static final String SHARD = "shard";

    private final PrimaryWriter primary;
    private final PrimaryRecord record;
    private final OperatorSpec spec;
    private final Shard shard;
    private boolean required;

    public Finalizer(PrimaryWriter primary, PrimaryRecord record, OperatorSpec spec, Shard shard) {
        this.primary = primary;
        this.record = record;
        this.spec = spec;
        this.shard = shard;
    }

    /** Returns whether a primary has the finalizer, and no other shard has taken that over. */
    public static boolean isHeldBy(StoredObject primary, OperatorSpec spec, Shard shard) {
        if (Collections.disjoint(primary.finalizers(), spec.ownFinalizers())) {
            return false;
        }
        String holder = Trees.text(
                new StoredRecord(primary, spec.names(), false).claimed().get(NoteId.SHARD), SHARD);
        // One that no shard has had is most likely about to get its first pass in another, unless it is being deleted.
        return holder.equals(shard.label()) || (holder.isEmpty() && primary.isDeleting());
    }

    /** Adds it. Call this before anything is made that the garbage collector would not undo rightly. */
    public void require() {
        if (!required) {
            primary.finalizer(true);
            if (shard.isOneOfSeveral()) {
                record.put(NoteId.SHARD, Trees.of(SHARD, shard.label()));
            } else {
                record.remove(List.of(NoteId.SHARD));
            }
            required = true;
        }
    }

    /**
     * Tells the other shards that this one tears the primary down. If none has held it, they all find it.
     *
     * @param selected whether this shard's selector matches the primary, which counts for more than having come first
     */
    public void takeTeardown(boolean selected) {
        if (shard.isOneOfSeveral()) {
            if (!selected && !isHeldBy(primary.current(), spec, shard)) {
                throw new Superseded(primary.current() + " is torn down by another shard.");
            }
            record.put(NoteId.SHARD, Trees.of(SHARD, shard.label()));
        }
    }

    /** Puts it back for a child that exists. The pass may yet prune that child, and {@link #review} then removes it. */
    public void restore() {
        if (!primary.hasFinalizer() && !required) {
            require();
            required = false;
        }
    }

    /** Returns whether something would be left behind without a teardown, whoever handles the primary by then. */
    public boolean guardsAgainstALeak() {
        return spec.cleansUp()
                || record.get(NoteId.KINDS) != null
                || !record.all(NoteId.ANY_KINDS.topic()).isEmpty()
                || !record.all(NoteId.CLUSTER).isEmpty()
                || record.get(NoteId.HELD) != null
                || !record.all(NoteId.CLAIM).isEmpty();
    }

    /** Removes it from a primary that is ready, unless something needs it. */
    public void review(BooleanSupplier neededByAChild) {
        if (primary.hasFinalizer()
                && !required
                && !guardsAgainstALeak()
                && record.get(NoteId.ENTRIES) == null
                && !neededByAChild.getAsBoolean()) {
            primary.finalizer(false);
        }
    }
}
