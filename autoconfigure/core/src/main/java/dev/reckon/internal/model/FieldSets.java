package dev.reckon.internal.model;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Patches of {@code managedFields}. An apply removes a field that it drops only if no other manager has it too. */
public final class FieldSets {
    private FieldSets() {}

    /** Returns the patch that makes a manager the only owner of what it applies; empty if it is already. */
    public static JsonObject soleOwnership(StoredObject object, String manager) {
        ManagedFields ours = object.appliedBy(manager);
        JsonArray entries = new JsonArray();
        boolean changed = false;
        for (ManagedFields entry : object.managedFields()) {
            JsonObject json = entry.toJson();
            if (ours != null && entry.isUpdate()) {
                changed |= subtract(Trees.object(json, "fieldsV1"), ours.fields());
            }
            if (!Trees.object(json, "fieldsV1").isEmpty()) {
                entries.add(json);
            }
        }
        return changed ? patch(entries) : new JsonObject();
    }

    /** Returns the patch that hands the fields of some managers to another. */
    public static JsonObject renamed(StoredObject object, Set<String> from, String to) {
        return relabelled(object, "manager", manager -> from.contains(manager) ? to : manager);
    }

    /**
     * Returns the patch that moves the entries of versions which are not served to the object's own; empty if there are
     * none. The server could not read them once their version is gone. Their managers keep the fields that both
     * versions have.
     */
    public static JsonObject inServedVersions(StoredObject object, Set<String> served) {
        return object.managedFields().stream()
                        .allMatch(entry -> served.contains(Trees.text(entry.toJson(), "apiVersion")))
                ? new JsonObject()
                : relabelled(
                        object,
                        "apiVersion",
                        version -> served.contains(version)
                                ? version
                                : object.kind().apiVersion());
    }

    /** Changes one field of each entry, and unites those that then stand for the same writer. */
    private static JsonObject relabelled(StoredObject object, String label, UnaryOperator<String> change) {
        Map<List<String>, JsonObject> entries = new LinkedHashMap<>();
        for (ManagedFields entry : object.managedFields()) {
            JsonObject json = entry.toJson();
            json.addProperty(label, change.apply(Trees.text(json, label)));
            List<String> identity = Stream.of("manager", "operation", "subresource", "apiVersion")
                    .map(field -> Trees.text(json, field))
                    .toList();
            JsonObject same = entries.putIfAbsent(identity, json);
            if (same != null) {
                unite(Trees.object(same, "fieldsV1"), entry.fields());
            }
        }
        JsonArray list = new JsonArray();
        entries.values().forEach(list::add);
        return patch(list);
    }

    /**
     * Returns the patch that moves the fields of some managers to one manager's applies; empty if they have none. Its
     * next apply then drops those that it does not have.
     *
     * @param except top-level members in which it takes only the fields that it applies already
     */
    public static JsonObject takenOver(StoredObject object, Set<String> from, String to, Set<String> except) {
        ManagedFields applied = object.appliedBy(to);
        JsonObject ours = applied != null
                ? applied.toJson()
                : Trees.of(
                        "manager",
                        to,
                        "operation",
                        "Apply",
                        "apiVersion",
                        object.kind().apiVersion(),
                        "fieldsType",
                        "FieldsV1");
        JsonArray entries = new JsonArray();
        boolean changed = false;
        for (ManagedFields entry : object.managedFields()) {
            JsonObject json = entry.toJson();
            JsonObject fields = Trees.object(json, "fieldsV1");
            if (from.contains(entry.manager()) && entry.isFor(object.kind()) && !entry.isApplyBy(to)) {
                JsonObject moved = fields.deepCopy();
                except.forEach(member -> moved.remove("f:" + member));
                fields.keySet().removeAll(moved.keySet());
                // Whoever scales it has the replicas from here on.
                Trees.object(moved, "f:spec").remove("f:replicas");
                unite(Trees.ensure(ours, "fieldsV1"), moved);
                changed |= !moved.isEmpty();
                changed |= applied != null && subtract(fields, applied.fields());
            }
            if (!fields.isEmpty() && !entry.isApplyBy(to)) {
                entries.add(json);
            }
        }
        entries.add(ours);
        return changed ? patch(entries) : new JsonObject();
    }

    /** Returns the managers other than one that have some of an object's content, apart from Kubernetes' own. */
    public static Set<String> sharers(StoredObject object, String manager) {
        return object.managedFields().stream()
                .filter(entry -> entry.isFor(object.kind())
                        && !Set.of("f:metadata", "f:status")
                                .containsAll(entry.fields().keySet()))
                .map(ManagedFields::manager)
                .filter(other ->
                        !other.equals(manager) && !other.matches("kube-(controller-manager|scheduler|apiserver)"))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /**
     * Returns the patch by which a manager gives up a field of the spec and leaves its value; empty if it does not have
     * it.
     */
    public static JsonObject released(StoredObject object, String manager, String field) {
        JsonArray entries = new JsonArray();
        boolean changed = false;
        for (ManagedFields entry : object.managedFields()) {
            JsonObject json = entry.toJson();
            changed |= entry.isApplyBy(manager)
                    && Trees.object(json, "fieldsV1", "f:spec").remove("f:" + field) != null;
            entries.add(json);
        }
        return changed ? patch(entries) : new JsonObject();
    }

    private static JsonObject patch(JsonArray entries) {
        return Trees.holding("metadata", Trees.holding("managedFields", entries));
    }

    // In a set, an empty object is a member, and so is an object with the key ".".
    private static boolean subtract(JsonObject set, JsonObject other) {
        boolean changed = false;
        for (String key : List.copyOf(set.keySet())) {
            if (other.get(key) instanceof JsonObject theirs) {
                JsonObject ours = explicit(Trees.object(set, key), key);
                boolean less = key.equals(".") || subtract(ours, explicit(theirs, key));
                if (less && ours.isEmpty()) {
                    set.remove(key);
                } else if (less) {
                    set.add(key, ours);
                }
                changed |= less;
            }
        }
        return changed;
    }

    private static void unite(JsonObject set, JsonObject other) {
        for (String key : other.keySet()) {
            JsonObject theirs = Trees.object(other, key);
            if (!(set.get(key) instanceof JsonObject ours)) {
                set.add(key, theirs);
            } else if (!ours.equals(theirs)) {
                JsonObject both = explicit(ours, key);
                unite(both, explicit(theirs, key));
                set.add(key, both);
            }
        }
    }

    private static JsonObject explicit(JsonObject node, String key) {
        return node.isEmpty() && !key.equals(".") ? Trees.holding(".", new JsonObject()) : node;
    }
}
