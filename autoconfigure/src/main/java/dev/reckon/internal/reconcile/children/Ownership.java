package dev.reckon.internal.reconcile.children;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.codec.MergePatch;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.ManagedFields;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Marks objects as the children of one primary and one reconciler, and tells which objects are. */
final class Ownership {
    private static final String PREFIX = "reckon.dev/";

    private final String reconciler;
    private final String manager;
    private final String shard;
    private final StoredObject owner;

    Ownership(String reconciler, String shard, StoredObject owner) {
        this.reconciler = reconciler;
        this.manager = Marks.manager(reconciler);
        this.shard = shard;
        this.owner = owner;
    }

    StoredObject owner() {
        return owner;
    }

    String manager() {
        return manager;
    }

    /** Selects the children of any shard, and also those of other reconcilers. */
    LabelSelector selector() {
        return LabelSelector.parse(Marks.OWNER_UID + "=" + owner.uid());
    }

    /** Kubernetes allows no reference from a cluster-scoped object to a namespaced one, or across namespaces. */
    boolean wantsReference(Ref child, Placement placement) {
        return !placement.retain()
                && (owner.ref().namespace().isEmpty() || owner.ref().namespace().equals(child.namespace()));
    }

    /** Without the finalizer, such a child would be deleted out of turn, or never. */
    boolean needsFinalizer(Ref child, Placement placement) {
        return !placement.retain() && (placement.order() > 0 || !wantsReference(child, placement));
    }

    boolean isOurs(StoredObject object) {
        if (!owner.uid().equals(object.ownerUid())) {
            return false;
        }
        Map<String, String> annotations = object.annotations();
        if (annotations.containsKey(Marks.SELF) && !Marks.name(object.ref()).equals(annotations.get(Marks.SELF))) {
            return false;
        }
        for (ManagedFields entry : object.managedFields()) {
            // Only an apply shows whose child it is, since one reconciler may update the child of another.
            if (entry.isApplyBy(manager)) {
                return true;
            }
        }
        String label = object.labels().get(Marks.RECONCILER);
        // Labels alone are not enough: Kubernetes copies a Service's labels to its Endpoints, but not its annotations.
        boolean tied = object.hasController() || annotations.containsKey(Marks.ORDER);
        return tied
                && (label != null
                        ? label.equals(reconciler)
                        : object.managedFields().stream()
                                .map(ManagedFields::manager)
                                .noneMatch(this::isOtherReconciler));
    }

    /** Returns whether a child has lost the reference that it was given, which is what orphaning does. */
    boolean isStripped(StoredObject child) {
        return !child.hasController() && wantsReference(child.ref(), Placement.storedOn(child));
    }

    /**
     * Returns whether an object belongs to a deleted owner of our owner's name, and only awaits the garbage collector.
     */
    boolean isLeftBehind(StoredObject object) {
        JsonArray references = Trees.array(object.tree("metadata"), "ownerReferences");
        JsonElement only = references.size() == 1 ? references.get(0) : null;
        return reconciler.equals(object.labels().get(Marks.RECONCILER))
                && wantsReference(object.ref(), Placement.CREATED)
                && Trees.text(only, "name").equals(owner.ref().name())
                && KindId.parse(Trees.text(only, "apiVersion"), Trees.text(only, "kind"))
                        .is(owner.kind().group(), owner.kind().name())
                && !Trees.text(only, "uid").equals(owner.uid());
    }

    /** Returns whether no one else has a claim to an object, by reference or by Reckon's marks. */
    boolean isAdoptable(StoredObject object) {
        Map<String, String> annotations = object.annotations();
        String marked = annotations.get(Marks.OWNER);
        boolean free = marked == null
                || annotations.containsKey(Marks.RETAIN)
                || marked.equals(OwnerMark.of(owner).stored());
        return !object.hasController() && free && !owner.uid().equals(object.ownerUid());
    }

    /** Puts the marks on a new object, in place of any that it was copied with. */
    void mark(JsonObject object, Ref ref, Placement placement) {
        JsonObject metadata = Trees.ensure(object, "metadata");
        for (JsonElement reference : Trees.array(metadata, "ownerReferences")) {
            if (Trees.text(reference, "controller").equals("true")
                    && !Trees.text(reference, "uid").equals(owner.uid())) {
                throw new TerminalException(
                        "The child " + ref + " names another object as its controller. Remove that owner reference.");
            }
        }
        put(metadata, ref, placement, false);
    }

    /** Returns the patch that restores a child's marks; empty if they are in order. */
    JsonObject mend(StoredObject child, Placement placement) {
        JsonObject before = child.tree("metadata");
        JsonObject after = before.deepCopy();
        put(after, child.ref(), placement, true);
        JsonObject patch = MergePatch.of(() -> before, before, after);
        return patch.isEmpty() ? patch : Trees.holding("metadata", patch);
    }

    private void put(JsonObject metadata, Ref ref, Placement placement, boolean keepDigest) {
        JsonObject labels = Trees.ensure(metadata, "labels");
        JsonObject annotations = Trees.ensure(metadata, "annotations");
        labels.keySet().removeIf(key -> key.startsWith(PREFIX));
        annotations.keySet().removeIf(key -> key.startsWith(PREFIX) && !(keepDigest && key.equals(Marks.DIGEST)));
        labels.addProperty(Marks.RECONCILER, reconciler);
        labels.addProperty(Marks.OWNER_UID, owner.uid());
        if (!shard.isEmpty()) {
            labels.addProperty(Marks.SHARD, shard);
        }
        if (!ref.name().isEmpty() && !metadata.has("generateName")) {
            annotations.addProperty(Marks.SELF, Marks.name(ref));
        }
        annotations.addProperty(Marks.ORDER, String.valueOf(placement.order()));
        if (placement.prune() != null) {
            annotations.addProperty(Marks.PRUNE, String.valueOf(placement.prune()));
        }
        if (placement.retain()) {
            annotations.addProperty(Marks.RETAIN, "true");
        }
        JsonArray references = Trees.array(metadata.remove("ownerReferences"));
        List<JsonElement> list = references.asList();
        Predicate<JsonElement> toOwner =
                reference -> Trees.text(reference, "uid").equals(owner.uid());
        if (!wantsReference(ref, placement)) {
            list.removeIf(toOwner);
            annotations.addProperty(Marks.OWNER, OwnerMark.of(owner).stored());
            annotations.addProperty(Marks.OWNER_UID, owner.uid());
        } else if (list.stream()
                .noneMatch(toOwner.and(each -> Trees.text(each, "controller").equals("true")))) {
            list.removeIf(toOwner);
            list.add(reference());
        }
        if (!references.isEmpty()) {
            metadata.add("ownerReferences", references);
        }
    }

    private boolean isOtherReconciler(String name) {
        return name.startsWith(Marks.manager("")) && !name.equals(manager);
    }

    private JsonObject reference() {
        JsonObject reference = Trees.of(
                "apiVersion",
                owner.kind().apiVersion(),
                "kind",
                owner.kind().name(),
                "name",
                owner.ref().name(),
                "uid",
                owner.uid());
        reference.addProperty("controller", true);
        reference.addProperty("blockOwnerDeletion", true);
        return reference;
    }
}
