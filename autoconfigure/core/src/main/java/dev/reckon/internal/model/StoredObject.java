package dev.reckon.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import dev.reckon.Ref;
import dev.reckon.Untyped;
import dev.reckon.internal.codec.Codec;
import dev.reckon.internal.codec.Digest;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.codec.UnfitObjectException;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1ManagedFieldsEntry;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One stored state of an object, immutable. It is kept as JSON and decoded on each read, so callers get copies, unknown
 * fields survive, and an object that fits no class harms only its own readers.
 */
public final class StoredObject {

    private final KindId kind;
    private final Ref ref;
    private final String uid;
    private final String version;
    private final long generation;
    private final boolean deleting;
    private final boolean controlled;
    // Every pass asks for these, and most objects have none.
    private final boolean annotated;
    private final boolean finalized;
    private final @Nullable String ownerUid;
    private final long contentDigest;
    private final long metadataDigest;
    private final long statusDigest;
    // Without apiVersion, kind and managedFields, which repeat from object to object. It may be packed.
    private volatile byte[] stored;
    private final List<ManagedFields> managedFields;

    private StoredObject(KindId kind, Map<String, Span> members) {
        this.kind = kind;
        Map<String, Span> metadata = Span.membersOf(members.remove("metadata"));
        members.remove("apiVersion");
        members.remove("kind");
        if (kind.partial()) {
            members.clear();
            keepOnlyNamesAndMarks(metadata);
        }
        // An object's states, its children and the engine's notes on it all repeat these.
        ref = new Ref(
                Span.textOf(metadata.get("namespace")).intern(),
                Span.textOf(metadata.get("name")).intern());
        if (ref.name().isEmpty()) {
            throw new JsonParseException("the object has no name");
        }
        uid = Span.textOf(metadata.get("uid")).intern();
        version = Span.textOf(metadata.get("resourceVersion"));
        generation = metadata.containsKey("generation") ? Long.parseLong(Span.textOf(metadata.get("generation"))) : 0;
        deleting = metadata.containsKey("deletionTimestamp");
        annotated = metadata.containsKey("annotations");
        finalized = metadata.containsKey("finalizers");
        Span controller = controller(metadata);
        controlled = controller != null;
        ownerUid = controller != null ? controller.text().intern() : markedOwner(metadata);
        managedFields = ManagedFields.read(metadata.remove("managedFields"), ownerUid);
        stored = join(metadata, members);
        statusDigest = Digest.of(members.remove("status"));
        contentDigest = digest(members.keySet(), members);
        metadataDigest = digest(
                List.of("labels", "annotations", "finalizers", "deletionTimestamp", "ownerReferences"), metadata);
    }

    public static StoredObject of(KindId kind, Span object) {
        return new StoredObject(kind, object.members());
    }

    /** Returns it as an object of its kind, or of {@linkplain KindId#metadataOnly that kind's metadata}. */
    public StoredObject seenAs(KindId form) {
        return form.partial() && !kind.partial() ? of(form, Span.of(json())) : this;
    }

    /** Makes it take less room from now on, and a little more time to read. */
    public void pack() {
        // A Secret's values must not linger in the dictionary, and are too random to shrink.
        if (!kind.whole().equals(KindId.SECRET)) {
            stored = Packer.pack(kind, stored);
        }
    }

    public boolean isSameState(StoredObject other) {
        return !version.isEmpty() && version.equals(other.version) && uid.equals(other.uid);
    }

    public KindId kind() {
        return kind;
    }

    public Ref ref() {
        return ref;
    }

    public ObjectKey key() {
        return ObjectKey.of(kind, ref);
    }

    public String uid() {
        return uid;
    }

    public String version() {
        return version;
    }

    /** Returns 0 for kinds that have none. */
    public long generation() {
        return generation;
    }

    public boolean isDeleting() {
        return deleting;
    }

    /** Returns the UID of the controller, or else of the owner that Reckon's marks name. */
    public @Nullable String ownerUid() {
        return ownerUid;
    }

    /** Covers everything outside metadata and status. */
    public long contentDigest() {
        return contentDigest;
    }

    /** Covers the content, labels, annotations, finalizers, owners and deletion. */
    public long digestWithoutStatus() {
        return Digest.combine(contentDigest, metadataDigest);
    }

    public long statusDigest() {
        return statusDigest;
    }

    /** Returns a digest of the value at one of the {@link FieldPaths}; 0 if there is none. */
    public long digestAt(List<String> path) {
        Span value = Span.of(json());
        for (String step : path) {
            List<Span> elements = step.startsWith("[") ? Span.elementsOf(value) : List.of();
            int index = elements.isEmpty() ? -1 : Integer.parseInt(step.substring(1, step.length() - 1));
            value = index >= 0 && index < elements.size() ? elements.get(index) : Span.memberOf(value, step);
        }
        return Digest.of(value);
    }

    public List<ManagedFields> managedFields() {
        return managedFields;
    }

    public boolean isManagedBy(String manager) {
        for (ManagedFields entry : managedFields) {
            if (entry.manager().equals(manager)) {
                return true;
            }
        }
        return false;
    }

    /** Returns the entry of a manager's applies, if it has one. */
    public @Nullable ManagedFields appliedBy(String manager) {
        for (ManagedFields entry : managedFields) {
            if (entry.isApplyBy(manager)) {
                return entry;
            }
        }
        return null;
    }

    /** Returns the generation that the status claims, or 0. */
    public long observedGeneration() {
        String claimed = Span.textOf(Span.memberOf(member("status"), "observedGeneration"));
        return Versions.isNumeric(claimed) && claimed.length() < 19 ? Long.parseLong(claimed) : 0;
    }

    /** Returns the text under a key of a map in the status, or an empty string. */
    public String statusText(String field, String key) {
        return Span.textOf(Span.memberOf(Span.memberOf(member("status"), field), key));
    }

    public Map<String, String> labels() {
        return strings("labels");
    }

    public Map<String, String> annotations() {
        return annotated ? strings("annotations") : new HashMap<>();
    }

    public List<String> finalizers() {
        return !finalized
                ? List.of()
                : Span.elementsOf(metadata("finalizers")).stream()
                        .map(Span::text)
                        .toList();
    }

    /** Returns whether it was created in a later second than another object. */
    public boolean isNewerThan(StoredObject other) {
        return metadataText("creationTimestamp").compareTo(other.metadataText("creationTimestamp")) > 0;
    }

    public boolean hasController() {
        return controlled;
    }

    /** Returns the text of a metadata field, or an empty string. */
    public String metadataText(String field) {
        return Span.textOf(metadata(field));
    }

    /**
     * Returns a new object of a user's class.
     *
     * @throws UnfitObjectException if a field has the wrong type
     */
    public <T extends KubernetesObject> T as(Class<T> type) {
        if (kind.partial()) {
            throw new IllegalStateException("Only the metadata of " + this + " is known.");
        }
        Redactor.decoded(this);
        // A subclass of Untyped takes its kind from the class, and keeps it out of its fields.
        boolean kindFromClass = type != Untyped.class && Untyped.class.isAssignableFrom(type);
        T object = Codec.decode(kindFromClass ? json() : withKind(), type, this);
        List<V1ManagedFieldsEntry> entries = new ArrayList<>();
        managedFields.forEach(entry -> entries.add(entry.toModel()));
        object.getMetadata().setManagedFields(entries);
        return object;
    }

    public V1ObjectMeta decodeMetadata() {
        return Codec.decode(Trees.bytes(tree("metadata")), V1ObjectMeta.class, this);
    }

    /** Returns a new tree of the whole object, less its type and managed fields. */
    public JsonObject tree() {
        return Span.of(json()).tree().getAsJsonObject();
    }

    /** Returns a new tree of one top-level member, which works even if another is nested too deep. */
    public JsonObject tree(String member) {
        Span span = member(member);
        return span == null ? new JsonObject() : Trees.object(span.tree());
    }

    @Override
    public String toString() {
        return kind.describe(ref);
    }

    private byte[] json() {
        return Packer.unpack(kind, stored);
    }

    /** kubectl keeps a copy of the whole object in an annotation. */
    private static void keepOnlyNamesAndMarks(Map<String, Span> metadata) {
        if (metadata.containsKey("managedFields")) {
            metadata.remove("managedFields");
        }
        Span annotations = metadata.get("annotations");
        if (annotations != null && annotations.member(Marks.LAST_APPLIED) != null) {
            JsonObject rest = Trees.object(annotations.tree());
            rest.remove(Marks.LAST_APPLIED);
            metadata.putAll(
                    Span.of(Trees.bytes(Trees.holding("annotations", rest))).members());
        }
    }

    private byte[] withKind() {
        byte[] json = json();
        byte[] start =
                ("{\"apiVersion\":\"" + kind.apiVersion() + "\",\"kind\":\"" + kind.name() + "\",").getBytes(UTF_8);
        byte[] whole = Arrays.copyOf(start, start.length + json.length - 1);
        System.arraycopy(json, 1, whole, start.length, json.length - 1);
        return whole;
    }

    private @Nullable Span member(String name) {
        return statusDigest == 0 && name.equals("status")
                ? null
                : Span.of(json()).member(name);
    }

    private @Nullable Span metadata(String field) {
        return Span.memberOf(member("metadata"), field);
    }

    private Map<String, String> strings(String field) {
        Map<String, String> strings = new HashMap<>();
        Span.membersOf(metadata(field)).forEach((key, value) -> strings.put(key, value.text()));
        return strings;
    }

    private static @Nullable String markedOwner(Map<String, Span> metadata) {
        Span owner = Span.memberOf(metadata.get("labels"), Marks.OWNER_UID);
        if (owner == null) {
            owner = Span.memberOf(metadata.get("annotations"), Marks.OWNER_UID);
        }
        return owner == null ? null : owner.text().intern();
    }

    private static @Nullable Span controller(Map<String, Span> metadata) {
        for (Span reference : Span.elementsOf(metadata.get("ownerReferences"))) {
            if (Span.textOf(reference.member("controller")).equals("true")) {
                return reference.member("uid");
            }
        }
        return null;
    }

    private static long digest(Collection<String> keys, Map<String, Span> members) {
        long digest = 0;
        for (String key : keys) {
            digest += Digest.combine(key.hashCode(), Digest.of(members.get(key)));
        }
        return digest;
    }

    private static byte[] join(Map<String, Span> metadata, Map<String, Span> members) {
        ByteArrayOutputStream out = new ByteArrayOutputStream(2048);
        out.writeBytes("{\"metadata\":{".getBytes(UTF_8));
        append(out, metadata, false);
        out.write('}');
        append(out, members, true);
        out.write('}');
        return out.toByteArray();
    }

    private static void append(ByteArrayOutputStream out, Map<String, Span> members, boolean continued) {
        boolean comma = continued;
        for (Map.Entry<String, Span> member : members.entrySet()) {
            if (comma) {
                out.write(',');
            }
            comma = true;
            member.getValue().writeWithKey(out);
        }
    }
}
