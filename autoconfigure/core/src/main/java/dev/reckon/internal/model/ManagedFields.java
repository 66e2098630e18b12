package dev.reckon.internal.model;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Codec;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.support.Interner;
import dev.reckon.internal.support.Texts;
import io.kubernetes.client.openapi.models.V1ManagedFieldsEntry;
import java.time.OffsetDateTime;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One entry of {@code metadata.managedFields}: which fields a manager owns. */
public final class ManagedFields {
    // Objects of one kind mostly have the same field sets, but for their owner's UID, so those are held once.
    private static final Interner<String> TEXTS = new Interner<>();
    // Objects that were written in one second, and have no owner, mostly have the same entries.
    private static final Interner<List<ManagedFields>> LISTS = new Interner<>();

    // A write leaves all entries but its own as they were.
    private static final RecentReads<ManagedFields> RECENT = new RecentReads<>();
    private static final String OWNER = "\0";

    private final String manager;
    private final String operation;
    private final String subresource;
    private final String apiVersion;
    private final String time;
    private final String fields;
    private final @Nullable String ownerUid;

    private ManagedFields(Map<String, Span> entry, @Nullable String ownerUid) {
        this.ownerUid = ownerUid == null || ownerUid.isEmpty() ? null : ownerUid;
        manager = TEXTS.intern(Span.textOf(entry.get("manager")));
        operation = TEXTS.intern(Span.textOf(entry.get("operation")));
        subresource = TEXTS.intern(Span.textOf(entry.get("subresource")));
        apiVersion = TEXTS.intern(Span.textOf(entry.get("apiVersion")));
        time = TEXTS.intern(Span.textOf(entry.get("time")));
        String set = Span.textOf(entry.get("fieldsV1"));
        fields = TEXTS.intern(this.ownerUid == null ? set : set.replace(this.ownerUid, OWNER));
    }

    static List<ManagedFields> read(@Nullable Span entries, @Nullable String ownerUid) {
        List<ManagedFields> all = new ArrayList<>();
        for (Span entry : Span.elementsOf(entries)) {
            all.add(RECENT.read(
                    entry,
                    first -> Objects.equals(first.ownerUid, ownerUid),
                    same -> new ManagedFields(same.members(), ownerUid)));
        }
        return ownerUid == null ? LISTS.intern(List.copyOf(all)) : List.copyOf(all);
    }

    /**
     * Returns who changed a path between two states, if the entries show it: one of them was written then, or just one
     * owns the new value. A writer that only removes a field leaves no trace.
     */
    public static @Nullable String whoChanged(StoredObject before, StoredObject after, List<String> path) {
        List<ManagedFields> touched = after.managedFields().stream()
                .filter(entry -> before.managedFields().stream().noneMatch(entry::isAsOldAs))
                .toList();
        if (touched.size() == 1) {
            return Texts.printable(touched.get(0).manager);
        }
        boolean hasValue = !path.isEmpty() && after.digestAt(path) != 0;
        return only((touched.isEmpty() ? after.managedFields() : touched)
                .stream().filter(entry -> hasValue && owns(entry.fields(), path, 0, touched.isEmpty())));
    }

    /**
     * Returns the manager from which a write took a path, or part of it. That it owns something beside it proves
     * nothing.
     */
    public static @Nullable String whoLost(StoredObject before, StoredObject after, List<String> path, String except) {
        return only(before.managedFields().stream().filter(entry -> {
            JsonObject left = after.managedFields().stream()
                    .filter(entry::isSameWriter)
                    .findFirst()
                    .map(ManagedFields::fields)
                    .orElseGet(JsonObject::new);
            return !entry.manager.equals(except) && owns(minus(entry.fields(), left), path, 0, false);
        }));
    }

    /** Returns who created an object, unless it has had several writers already, as one that a list brings may. */
    public static @Nullable String whoCreated(StoredObject object) {
        return object.managedFields().size() == 1 ? only(object.managedFields().stream()) : null;
    }

    public String manager() {
        return manager;
    }

    public boolean isApplyBy(String name) {
        return manager.equals(name) && operation.equals("Apply") && subresource.isEmpty();
    }

    /** Returns whether the entry comes from plain writes to the object itself, which state no lasting intent. */
    public boolean isUpdate() {
        return operation.equals("Update") && subresource.isEmpty();
    }

    /** Returns whether the entry is for the object itself at one API version. Others' paths may mean something else. */
    boolean isFor(KindId kind) {
        return subresource.isEmpty() && apiVersion.equals(kind.apiVersion());
    }

    /** Returns when the manager last changed a field, in RFC 3339. */
    public String time() {
        return time;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ManagedFields entry
                && isSameWriter(entry)
                && time.equals(entry.time)
                && fields.equals(entry.fields)
                && Objects.equals(ownerUid, entry.ownerUid);
    }

    @Override
    public int hashCode() {
        return 31 * time.hashCode() + fields.hashCode();
    }

    /** Returns the entry as the server takes it. */
    JsonObject toJson() {
        JsonObject entry = Trees.of(
                "manager",
                manager,
                "operation",
                operation,
                "apiVersion",
                apiVersion,
                "subresource",
                subresource,
                "time",
                time,
                "fieldsType",
                "FieldsV1");
        entry.entrySet().removeIf(member -> member.getValue().getAsString().isEmpty());
        entry.add("fieldsV1", fields());
        return entry;
    }

    /** Returns the field set, or an empty one if it is nested too deep to read. */
    public JsonObject fields() {
        try {
            return Trees.object(Trees.parse(ownerUid == null ? fields : fields.replace(OWNER, ownerUid)));
        } catch (UnfitObjectException e) {
            return new JsonObject();
        }
    }

    V1ManagedFieldsEntry toModel() {
        return new V1ManagedFieldsEntry()
                .manager(manager)
                .operation(operation)
                .subresource(subresource.isEmpty() ? null : subresource)
                .apiVersion(apiVersion)
                .time(time.isEmpty() ? null : OffsetDateTime.parse(time))
                .fieldsType("FieldsV1")
                .fieldsV1(new AbstractMap<String, Object>() {
                    // Hardly any reader looks, so the set is parsed on demand.
                    @Override
                    public Set<Map.Entry<String, Object>> entrySet() {
                        return Codec.toMap(fields()).entrySet();
                    }
                });
    }

    private boolean isAsOldAs(ManagedFields other) {
        // Losing a field to someone else changes the set too, but only by shrinking it.
        return manager.equals(other.manager)
                && subresource.equals(other.subresource)
                && time.equals(other.time)
                && fields.length() <= other.fields.length();
    }

    private boolean isSameWriter(ManagedFields other) {
        return manager.equals(other.manager)
                && operation.equals(other.operation)
                && subresource.equals(other.subresource)
                && apiVersion.equals(other.apiVersion);
    }

    private static @Nullable String only(Stream<ManagedFields> entries) {
        List<String> managers = entries.map(entry -> entry.manager).distinct().toList();
        return managers.size() == 1 ? Texts.printable(managers.get(0)) : null;
    }

    private static JsonObject minus(JsonObject set, JsonObject other) {
        JsonObject rest = new JsonObject();
        set.asMap().forEach((key, value) -> {
            JsonObject below = minus(Trees.object(value), Trees.object(other, key));
            if (!other.has(key) || !below.isEmpty()) {
                rest.add(key, below);
            }
        });
        return rest;
    }

    /** With {@code whole}, owning only something beneath the path does not count. */
    private static boolean owns(JsonObject set, List<String> path, int depth, boolean whole) {
        if (set.isEmpty() || depth == path.size()) {
            return set.isEmpty() ? depth > 0 : !whole;
        }
        if (path.get(depth).startsWith("[")) {
            return set.entrySet().stream()
                    .anyMatch(item ->
                            !item.getKey().equals(".") && owns(Trees.object(item.getValue()), path, depth + 1, whole));
        }
        return set.get("f:" + path.get(depth)) instanceof JsonObject beneath && owns(beneath, path, depth + 1, whole);
    }
}
