package dev.reckon.internal.cluster;

import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import dev.reckon.CustomResource;
import dev.reckon.internal.codec.Instances;
import dev.reckon.internal.codec.MergePatch;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.FieldPaths;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.SecretData;
import dev.reckon.internal.model.StoredObject;
import io.kubernetes.client.common.KubernetesObject;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Java copy of a stored object, and the patches that carry over what has since been done to the copy. */
public final class Draft<T extends KubernetesObject> {
    private static final List<String> NOT_EDITABLE =
            List.of("resourceVersion", "uid", "generation", "creationTimestamp");

    /** An edit, split as the server wants it. The status patch is that of the member, not of the object. */
    public record Patches(JsonObject resource, JsonObject status) {
        /** Returns the paths that they set or remove. */
        public List<String> fields() {
            JsonObject both = resource.deepCopy();
            if (!status.isEmpty()) {
                both.add("status", status);
            }
            return FieldPaths.render(FieldPaths.of(both));
        }

        /** Returns whether they change anything outside the metadata and the status. */
        public boolean changeContent() {
            return resource.size() > (resource.has("metadata") ? 1 : 0);
        }

        public static Patches none() {
            return new Patches(new JsonObject(), new JsonObject());
        }
    }

    private final T object;
    private final @Nullable LentParts lent;
    private final Instances instances = new Instances();
    private final JsonObject read;
    private StoredObject stored;
    private @Nullable Object statusBefore;

    public Draft(StoredObject stored, Class<T> type) {
        this(stored, stored.as(type), null);
    }

    private Draft(StoredObject stored, T object, @Nullable LentParts lent) {
        this.stored = stored;
        this.object = object;
        this.lent = lent;
        this.read = instances.encode(object);
        this.statusBefore = statusOf(object);
    }

    /**
     * Returns the copy that a reconciler gets. It lacks Reckon's notes, so it can neither remove them nor pass them on.
     */
    public static <T extends KubernetesObject> Draft<T> ofPrimary(StoredObject stored, Class<T> type, LentParts lent) {
        T object = stored.as(type);
        Map<String, String> annotations = object.getMetadata().getAnnotations();
        if (annotations != null) {
            annotations.keySet().removeIf(Marks::isNote);
        }
        Draft<T> draft = new Draft<>(stored, object, lent);
        lent.read(object, draft.read);
        return draft;
    }

    public T object() {
        return object;
    }

    /** Takes the status that the copy has now as stored, in a state that has it. Later patches start from there. */
    public void statusIsStored(StoredObject state) {
        JsonObject tree = stored.tree();
        tree.add("status", state.tree("status"));
        stored = StoredObject.of(stored.kind(), Span.of(Trees.bytes(tree)));
        read.add("status", Trees.object(instances.encode(object), "status"));
        statusBefore = statusOf(object);
    }

    @SuppressWarnings("ReferenceEquality") // It asks whether a status was set, equal or not.
    public Patches patches() {
        JsonObject after = SecretData.fold(stored.kind(), instances.encode(object));
        JsonObject before = new JsonObject();
        read.asMap().forEach(before::add);
        JsonObject oldStatus = Trees.object(before.remove("status"));
        JsonObject newStatus = Trees.object(after.remove("status"));
        if (statusOf(object) != statusBefore && !oldStatus.isEmpty()) {
            // A primitive that is absent reads as zero, so setting it to zero would otherwise look like no change.
            oldStatus = onlyStored(oldStatus, stored.tree("status"));
        }
        JsonObject resource = MergePatch.of(stored::tree, before, after, instances);
        if (lent != null && resource.size() > (resource.has("metadata") ? 1 : 0)) {
            lent.takeBack(object, after);
            resource = MergePatch.of(stored::tree, before, after, instances);
        }
        if (resource.get("metadata") instanceof JsonObject metadata) {
            if (metadata.get("annotations") instanceof JsonNull) {
                // One by one, because the object may have some that this copy lacks.
                metadata.add(
                        "annotations",
                        MergePatch.between(Trees.object(before, "metadata", "annotations"), new JsonObject()));
            }
            NOT_EDITABLE.forEach(metadata::remove);
            if (metadata.isEmpty()) {
                resource.remove("metadata");
            }
        }
        return new Patches(resource, MergePatch.of(() -> stored.tree("status"), oldStatus, newStatus, instances));
    }

    private static @Nullable Object statusOf(KubernetesObject object) {
        return object instanceof CustomResource<?, ?> custom ? custom.status() : null;
    }

    /** The lists in the result are the very ones that were encoded, so their items can still be told apart. */
    private static JsonObject onlyStored(JsonObject decoded, JsonObject stored) {
        JsonObject kept = new JsonObject();
        decoded.asMap().forEach((key, value) -> {
            if (stored.has(key)) {
                kept.add(
                        key,
                        value instanceof JsonObject nested ? onlyStored(nested, Trees.object(stored, key)) : value);
            }
        });
        return kept;
    }
}
