package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.ManagedFields;
import dev.reckon.internal.model.StoredObject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an apply would make of a stored object, worked out here so that parts can be left out of it. The keys of its
 * lists come from {@code managedFields}.
 */
public final class Merged {
    /**
     * A part of the stored object that lies beside what is declared.
     *
     * @param number tells it from an equal part of another element
     * @param parent its place, with no indexes
     * @param key empty for an element of a list
     */
    public record Surplus(int number, List<String> parent, String key, JsonElement value) {}

    private final JsonObject tree;
    private final List<Surplus> surplus = new ArrayList<>();

    public Merged(JsonObject declared, StoredObject stored, String manager) {
        ManagedFields ours = stored.appliedBy(manager);
        JsonObject fields = declared.deepCopy();
        fields.keySet().removeAll(Set.of("apiVersion", "kind", "metadata", "status"));
        tree = stored.tree();
        List<JsonObject> others = stored.managedFields().stream()
                .filter(entry -> !entry.isApplyBy(manager))
                .map(ManagedFields::fields)
                .toList();
        JsonObject rest = new JsonObject();
        Stream.of("metadata", "status").filter(tree::has).forEach(member -> rest.add(member, tree.remove(member)));
        mergeObject(fields, tree, ours == null ? new JsonObject() : ours.fields(), others, List.of());
        rest.asMap().forEach(tree::add);
    }

    /** Returns the stored object with the declared fields outside its metadata and status. */
    public static JsonObject of(JsonObject declared, StoredObject stored, String manager) {
        return new Merged(declared, stored, manager).without(List.of());
    }

    public List<Surplus> surplus() {
        return surplus;
    }

    /** Returns a copy of the result without some of its surplus. */
    public JsonObject without(Collection<Surplus> removed) {
        Set<JsonElement> gone = Collections.newSetFromMap(new IdentityHashMap<>());
        removed.forEach(each -> gone.add(each.value()));
        return copy(tree, gone).getAsJsonObject();
    }

    private void mergeObject(
            JsonObject declared, JsonObject stored, JsonObject ours, List<JsonObject> others, List<String> path) {
        for (String key : List.copyOf(stored.keySet())) {
            if (!declared.has(key) && isDropped("f:" + key, ours, others)) {
                stored.remove(key);
            } else if (!declared.has(key)) {
                surplus.add(new Surplus(surplus.size(), path, key, stored.get(key)));
            }
        }
        declared.asMap().forEach((key, value) -> {
            List<String> deeper = Stream.concat(path.stream(), Stream.of(key)).toList();
            JsonObject oursBelow = Trees.object(ours, "f:" + key);
            List<JsonObject> othersBelow = below(others, "f:" + key);
            if (value instanceof JsonObject object && stored.get(key) instanceof JsonObject existing) {
                mergeObject(object, existing, oursBelow, othersBelow, deeper);
            } else if (!(value instanceof JsonArray list
                    && stored.get(key) instanceof JsonArray elements
                    && mergeList(list, elements, oursBelow, othersBelow, deeper))) {
                stored.add(key, value);
            }
        });
    }

    /** Returns false if the list has no keys, and so is replaced whole. */
    private boolean mergeList(
            JsonArray declared, JsonArray stored, JsonObject ours, List<JsonObject> others, List<String> path) {
        Set<String> keys = new LinkedHashSet<>(ours.keySet());
        others.forEach(other -> keys.addAll(other.keySet()));
        keys.removeIf(key -> !key.startsWith("k:"));
        if (keys.isEmpty()) {
            return false;
        }
        List<JsonElement> unmatched = new ArrayList<>(stored.asList());
        List<@Nullable String> matches = ListEntries.match(declared, keys);
        for (int i = 0; i < declared.size(); i++) {
            String key = matches.get(i);
            JsonElement existing = key == null ? null : ListEntries.elementOf(key, stored);
            if (existing == null) {
                stored.add(declared.get(i));
            } else {
                unmatched.remove(existing);
                mergeObject(
                        Trees.object(declared.get(i)),
                        Trees.object(existing),
                        Trees.object(ours, requireNonNull(key)),
                        below(others, key),
                        path);
            }
        }
        for (String key : keys) {
            JsonElement element = ListEntries.elementOf(key, stored);
            if (unmatched.contains(element) && isDropped(key, ours, others)) {
                unmatched.remove(element);
                stored.remove(element);
            }
        }
        unmatched.forEach(element -> surplus.add(new Surplus(surplus.size(), path, "", element)));
        return true;
    }

    private static boolean isDropped(String key, JsonObject ours, List<JsonObject> others) {
        return ours.has(key) && below(others, key).isEmpty();
    }

    private static List<JsonObject> below(List<JsonObject> sets, String key) {
        return sets.stream()
                .filter(set -> set.has(key))
                .map(set -> Trees.object(set, key))
                .toList();
    }

    private static JsonElement copy(JsonElement value, Set<JsonElement> gone) {
        if (value instanceof JsonObject object) {
            JsonObject copy = new JsonObject();
            object.asMap().forEach((key, member) -> {
                if (!gone.contains(member)) {
                    copy.add(key, copy(member, gone));
                }
            });
            return copy;
        } else if (value instanceof JsonArray list) {
            JsonArray copy = new JsonArray();
            list.asList().stream()
                    .filter(element -> !gone.contains(element))
                    .forEach(element -> copy.add(copy(element, gone)));
            return copy;
        }
        return value;
    }
}
