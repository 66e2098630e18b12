package dev.reckon.internal.reconcile.outside;

import dev.reckon.internal.cluster.Attempts;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.record.Finalizer;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.record.PrimaryRecord;
import dev.reckon.internal.spec.OperatorSpec;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The objects that one pass holds. It only puts the finalizer on. Taking it off depends on all primaries, and is up to
 * {@code HoldKeeper}.
 */
public final class Holds {
    private final KubeCluster cluster;
    private final ObjectWriter writer;
    private final OperatorSpec spec;
    private final PrimaryRecord record;
    private final Finalizer finalizer;
    private final Set<HeldObject> asked = new HashSet<>(0);

    public Holds(
            KubeCluster cluster, ObjectWriter writer, OperatorSpec spec, PrimaryRecord record, Finalizer finalizer) {
        this.cluster = cluster;
        this.writer = writer;
        this.spec = spec;
        this.record = record;
        this.finalizer = finalizer;
    }

    public void hold(StoredObject object, StoredObject primary) {
        if (primary.isDeleting() || object.uid().equals(primary.uid())) {
            return;
        }
        HeldObject held = new HeldObject(object.kind(), object.ref());
        asked.add(held);
        // The note goes first, since a finalizer that no note explains is taken off.
        finalizer.require();
        Set<HeldObject> all = noted();
        all.add(held);
        store(all);
        Attempts.untilDone(object, lost -> {
            StoredObject state = lost == null ? object : cluster.caches().readLive(object.kind(), object.ref());
            if (state != null && !state.isDeleting() && !state.finalizers().contains(Marks.held(spec.name()))) {
                writer.patch(state, HeldObject.patch(state, spec, List.of(primary)), false);
            }
            return held;
        });
    }

    /** Lets go of what a pass that has got to its end has not asked for. */
    public void releaseTheRest() {
        release(held -> !asked.contains(held));
    }

    /** Lets go of some objects. */
    public void release(Predicate<HeldObject> unneeded) {
        Set<HeldObject> held = noted();
        if (held.removeIf(unneeded)) {
            store(held);
        }
    }

    private Set<HeldObject> noted() {
        return HeldObject.parse(record.get(NoteId.HELD), spec);
    }

    private void store(Set<HeldObject> held) {
        record.putTexts(
                NoteId.HELD,
                HeldObject.OBJECTS,
                held.stream().map(HeldObject::entry).collect(Collectors.toCollection(TreeSet::new)));
    }
}
