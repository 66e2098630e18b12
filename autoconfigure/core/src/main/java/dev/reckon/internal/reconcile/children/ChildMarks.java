package dev.reckon.internal.reconcile.children;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.codec.MergePatch;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Needs;
import dev.reckon.internal.decide.OwnerMark;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.Shard;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Writes a child's marks: the labels, annotations and owner reference that tie it to its primary. */
public final class ChildMarks {
    private static final String PREFIX = "reckon.dev/";
    private static final Set<String> KEPT_BY_A_MEND = Set.of(
            Marks.PAUSED,
            Marks.CONVERSION,
            Marks.DIGEST,
            Marks.CREDENTIAL,
            Marks.ROLL,
            Marks.REVISION,
            Marks.SELF,
            Marks.OWNER,
            Marks.OWNER_API_VERSION,
            Marks.AFTER,
            Marks.WAS_AFTER,
            Marks.ALWAYS_PRUNE,
            Marks.CASCADE);

    private final Ownership ownership;
    private final StoredObject owner;
    private final Shard shard;

    public ChildMarks(Ownership ownership, Shard shard) {
        this.ownership = ownership;
        this.owner = ownership.owner();
        this.shard = shard;
    }

    /** Puts the marks that its digest covers on a new object, in place of any that it was copied with. */
    public void mark(JsonObject object, Ref ref, Placement placement) {
        JsonObject metadata = Trees.ensure(object, "metadata");
        for (JsonElement reference : Trees.array(metadata, "ownerReferences")) {
            if (isController(reference) && !isToOwner(reference)) {
                throw new TerminalException(
                        "The child " + ref + " names another object as its controller. Remove that owner reference.");
            }
        }
        putDigested(metadata, ref, placement, Set.of());
    }

    /** Returns a marked object with the marks that its digest leaves out. The two share all but their metadata. */
    public JsonObject completed(
            JsonObject object, Ref ref, Placement placement, Needs needs, @Nullable StoredObject state) {
        JsonObject copy = new JsonObject();
        object.asMap().forEach(copy::add);
        copy.add("metadata", Trees.object(object, "metadata").deepCopy());
        JsonObject annotations = Trees.ensure(copy, "metadata", "annotations");
        Map<String, String> stored = state == null ? Map.of() : state.annotations();
        putUndigested(annotations, ref, placement, needs, stored);
        leaveOutDefaults(annotations, stored);
        return copy;
    }

    /** Returns whether a mark that the digest leaves out is out of date. */
    public boolean areOutdated(StoredObject child, Placement placement, Needs needs) {
        Map<String, String> stored = child.annotations();

        JsonObject wanted = new JsonObject();
        putUndigested(wanted, child.ref(), placement, needs, stored);
        // These two marks may be stale without harm, so a difference in them alone causes no write.
        wanted.keySet().removeAll(Set.of(Marks.WAS_AFTER, Marks.OWNER_API_VERSION));
        return wanted.keySet().stream().anyMatch(key -> !Trees.text(wanted, key).equals(stored.get(key)));
    }

    /**
     * Returns the patch that restores a child's marks; empty if they are in order.
     *
     * @param needs null to leave them as they are
     */
    public JsonObject mend(StoredObject child, Placement placement, @Nullable Needs needs) {
        JsonObject before = child.tree("metadata");
        JsonObject after = before.deepCopy();
        putDigested(after, child.ref(), placement, KEPT_BY_A_MEND);
        Map<String, String> stored = child.annotations();
        putUndigested(Trees.ensure(after, "annotations"), child.ref(), placement, needs, stored);
        leaveOutDefaults(Trees.object(after, "annotations"), stored);
        JsonObject patch = MergePatch.between(before, after);
        return patch.isEmpty() ? patch : Trees.holding("metadata", patch);
    }

    /** Returns the patch that restores a child's labels alone; empty if they are in order. */
    public JsonObject relabel(StoredObject child) {
        JsonObject labels = Trees.object(mend(child, Placement.storedOn(child), null), "metadata", "labels");
        return labels.isEmpty() ? labels : Trees.holding("metadata", Trees.holding("labels", labels));
    }

    /**
     * Returns the patch that gives a child the labels and annotations of a declaration, and takes off those that the
     * reconciler no longer declares; empty if it has them.
     */
    public JsonObject metadataPatch(StoredObject child, JsonObject declared) {
        JsonObject patch = new JsonObject();
        for (String part : List.of("labels", "annotations")) {
            JsonObject stored = Trees.object(child.tree("metadata"), part);
            JsonObject wanted = stored.deepCopy();
            wanted.keySet()
                    .removeIf(key -> !key.startsWith(PREFIX)
                            && child.managedFields().stream()
                                    .anyMatch(entry -> entry.manager().equals(ownership.manager())
                                            && Trees.object(entry.fields(), "f:metadata", "f:" + part)
                                                    .has("f:" + key)));
            Trees.object(declared, "metadata", part).asMap().forEach((key, value) -> {
                if (!key.startsWith(PREFIX)) {
                    wanted.add(key, value);
                }
            });
            JsonObject changes = MergePatch.between(stored, wanted);
            if (!changes.isEmpty()) {
                Trees.ensure(patch, "metadata").add(part, changes);
            }
        }
        return patch;
    }

    /**
     * Takes out the marks that say what holds without them, since each costs the API server twice. One that is stored
     * already is kept up, because an apply cannot remove what a patch has set.
     */
    static void leaveOutDefaults(JsonObject annotations, Map<String, String> stored) {
        if (!stored.containsKey(Marks.ORDER)
                && Trees.text(annotations, Marks.ORDER).equals("0")) {
            annotations.remove(Marks.ORDER);
        }
        if (!stored.containsKey(Marks.PRUNE)
                && annotations.has(Marks.DIGEST)
                && Trees.text(annotations, Marks.PRUNE).equals("true")) {
            annotations.remove(Marks.PRUNE);
        }
    }

    private void putDigested(JsonObject metadata, Ref ref, Placement placement, Set<String> kept) {
        JsonObject labels = Trees.ensure(metadata, "labels");
        JsonObject annotations = Trees.ensure(metadata, "annotations");
        labels.keySet().removeIf(key -> key.startsWith(PREFIX));
        annotations.keySet().removeIf(key -> key.startsWith(PREFIX) && !kept.contains(key));
        labels.addProperty(Marks.RECONCILER, ownership.reconciler());
        labels.addProperty(Marks.OWNER_UID, owner.uid());
        shard.mark(labels);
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
        if (!ownership.wantsReference(ref, placement)) {
            list.removeIf(this::isToOwner);
            annotations.addProperty(Marks.OWNER, OwnerMark.of(owner).stored());
            annotations.addProperty(Marks.OWNER_UID, owner.uid());
        } else if (list.stream().noneMatch(each -> isToOwner(each) && isController(each))) {
            list.removeIf(this::isToOwner);
            list.add(reference());
        }
        if (!references.isEmpty()) {
            metadata.add("ownerReferences", references);
        }
    }

    private void putUndigested(
            JsonObject annotations, Ref ref, Placement placement, @Nullable Needs needs, Map<String, String> stored) {
        // The writer completes this once it has generated a name.
        annotations.addProperty(Marks.SELF, Marks.name(ref));
        annotations.addProperty(Marks.OWNER, OwnerMark.of(owner).stored());
        annotations.addProperty(Marks.OWNER_API_VERSION, owner.kind().apiVersion());
        // A mark that is no longer needed is set to the empty text, because an apply cannot remove an annotation that
        // a patch has set.
        BiConsumer<String, String> put = (key, value) -> {
            if (!value.isEmpty() || stored.containsKey(key)) {
                annotations.addProperty(key, value);
            }
        };
        put.accept(Marks.ALWAYS_PRUNE, placement.alwaysPrune() ? "true" : "");
        put.accept(Marks.CASCADE, placement.cascade() ? "true" : "");
        // A child with an order always has a list of needs, if only an empty one.
        if (placement.order() > 0 && (needs != null || !stored.containsKey(Marks.AFTER))) {
            annotations.addProperty(Marks.AFTER, "");
        }
        if (needs != null) {
            put.accept(Marks.AFTER, Needs.join(needs.current()));
            put.accept(Marks.WAS_AFTER, Needs.join(needs.former()));
        }
    }

    private boolean isToOwner(JsonElement reference) {
        return Trees.text(reference, "uid").equals(owner.uid());
    }

    static boolean isController(JsonElement reference) {
        return Trees.text(reference, "controller").equals("true");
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
