package dev.reckon.internal.decide;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import dev.reckon.Ref;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.ManagedFields;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.spec.OperatorSpec;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells which objects are the children of one primary and one reconciler. */
public final class Ownership {

    private final String reconciler;
    private final String manager;
    private final List<String> names;

    private final StoredObject owner;
    // Null in the primary's own cluster.
    private final @Nullable Set<String> formerUids;

    public Ownership(OperatorSpec spec, StoredObject owner) {
        this(spec, owner, null);
    }

    /** @param formerUids for another cluster, those under which the primary has had children there; else null */
    public Ownership(OperatorSpec spec, StoredObject owner, @Nullable Set<String> formerUids) {
        this.formerUids = formerUids;
        this.reconciler = spec.name();
        this.names = spec.names();
        this.manager = Marks.manager(reconciler);
        this.owner = owner;
    }

    public String reconciler() {
        return reconciler;
    }

    public StoredObject owner() {
        return owner;
    }

    public String manager() {
        return manager;
    }

    /** Returns whether the children are in another cluster than the primary. */
    public boolean isRemote() {
        return formerUids != null;
    }

    /** Selects the children of any shard, and also those of other reconcilers. */
    public LabelSelector selector() {
        return LabelSelector.parse(Marks.OWNER_UID + "=" + owner.uid());
    }

    /**
     * Kubernetes allows no reference from a cluster-scoped object to a namespaced one, or across namespaces or
     * clusters.
     */
    public boolean wantsReference(Ref child, Placement placement) {
        return !isRemote()
                && !placement.retain()
                && !placement.detached()
                && (owner.ref().namespace().isEmpty() || owner.ref().namespace().equals(child.namespace()));
    }

    /**
     * Returns whether a child makes its primary need the finalizer. The garbage collector would delete such a child out
     * of order, or not at all, or together with the primary's CRD.
     */
    public boolean needsFinalizer(Ref child, Placement placement, Stake stake) {
        return !placement.retain() && (placement.order() > 0 || !wantsReference(child, placement) || stake.mayBeData());
    }

    public boolean isOurs(StoredObject object) {
        if (!owner.uid().equals(object.ownerUid()) || OwnerMark.isCopy(object)) {
            return false;
        }
        // Of the field managers, only one that applied shows whose child it is, since a reconciler may update the
        // child of another.
        if (wasApplied(object)) {
            return true;
        }
        Map<String, String> annotations = object.annotations();
        // Labels alone are not enough, because Kubernetes copies a Service's labels to its Endpoints. It does not copy
        // annotations. A child that was created outside its primary's namespace has an annotation that says so, which
        // tells it from a copy that was restored there.
        boolean tied = object.hasController()
                || (Marks.areAmong(annotations)
                        && (annotations.containsKey(Marks.OWNER_UID)
                                || wantsReference(object.ref(), Placement.CREATED)));
        return tied
                && (object.labels().containsKey(Marks.RECONCILER)
                        ? hasOurLabel(object)
                        : object.managedFields().stream()
                                .map(ManagedFields::manager)
                                .noneMatch(this::isOtherReconciler));
    }

    /** Returns whether this reconciler has applied an object, for whichever primary. */
    public boolean wasApplied(StoredObject object) {
        return names.stream().anyMatch(name -> object.appliedBy(Marks.manager(name)) != null);
    }

    public boolean hasOurLabel(StoredObject object) {
        return names.contains(object.labels().getOrDefault(Marks.RECONCILER, ""));
    }

    /** Returns whether a child has lost the reference that it was given, which is what orphaning does. */
    public boolean isStripped(StoredObject child) {
        return !child.hasController() && wantsReference(child.ref(), Placement.storedOn(child));
    }

    /**
     * Returns whether an object belongs to a deleted owner of our owner's name, and only awaits the garbage collector.
     */
    public boolean isLeftBehind(StoredObject object) {
        JsonArray references = Trees.array(object.tree("metadata"), "ownerReferences");
        JsonElement only = references.size() == 1 ? references.get(0) : null;
        return hasOurLabel(object)
                && wantsReference(object.ref(), Placement.CREATED)
                && Trees.text(only, "name").equals(owner.ref().name())
                && KindId.parse(Trees.text(only, "apiVersion"), Trees.text(only, "kind"))
                        .is(owner.kind().group(), owner.kind().name())
                && !Trees.text(only, "uid").equals(owner.uid());
    }

    /**
     * Returns whether an object names the primary as its only owner, but not as its controller, as some frameworks do.
     */
    public boolean isOnlyOwnerOf(StoredObject object) {
        JsonArray references = Trees.array(object.tree("metadata"), "ownerReferences");
        return references.size() == 1
                && Trees.text(references.get(0), "uid").equals(owner.uid())
                && !object.labels().containsKey(Marks.RECONCILER)
                && !Marks.areAmong(object.annotations());
    }

    /** Returns whether an object is a child that has lost all its marks, which is what {@code kubectl replace} does. */
    public boolean wasReplaced(StoredObject object) {
        return object.ownerUid() == null && wasApplied(object) && !OwnerMark.isCopy(object);
    }

    /** As {@link #wasReplaced}, for a child whose earlier state is known. The UID shows that it is the same object. */
    public boolean hasLostAllMarks(StoredObject before, StoredObject now) {
        return now.uid().equals(before.uid())
                && !Marks.areAmong(now.annotations())
                && isOurs(before)
                && (now.ownerUid() == null || now.ownerUid().equals(owner.uid()))
                && !now.isDeleting()
                && !owner.isDeleting();
    }

    /**
     * Returns whether an object whose {@linkplain OwnerMark#heirOf heir} has this primary's name was restored with it.
     */
    public boolean isRestored(StoredObject object) {
        if (owner.uid().equals(object.ownerUid()) || object.isDeleting() || !hasOurLabel(object)) {
            return false;
        }
        // Another hub may have a primary of this name.
        if (formerUids != null
                && !formerUids.contains(String.valueOf(object.ownerUid()))
                && !object.annotations().containsKey(Marks.LEFT)) {
            return false;
        }
        OwnerMark mark = OwnerMark.storedOn(object);

        // A restore creates the children before their primary. So an object with another name or namespace than its
        // marks say counts only if the primary is not older than it. Otherwise it is someone's copy.
        return mark != null
                && mark.kind().equals(owner.kind().name())
                && (!OwnerMark.isCopy(object) || !object.isNewerThan(owner));
    }

    private boolean isOtherReconciler(String fieldManager) {
        String name = Marks.reconcilerOf(fieldManager);
        return name != null && !names.contains(name);
    }
}
