package dev.reckon.internal.reconcile.entries;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.reckon.TerminalException;
import dev.reckon.internal.codec.Difference;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.Conditions;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tells which items of a list in the status of other objects are one primary's.
 *
 * @param list its path under the status
 * @param fields the values that such an item has, by their paths
 */
public record EntryKey(KindId kind, String list, SortedMap<String, JsonElement> fields) {
    private static final int MOST_COMBINED = 7;

    /** Takes a key as a reconciler gives it, or as it is stored. */
    public static EntryKey of(KindId kind, String list, JsonObject key) {
        SortedMap<String, JsonElement> fields = new TreeMap<>();
        Difference.between(new JsonObject(), key, Difference.Depth.PLACES)
                .forEach(each -> fields.put(each.field(), each.after()));
        if (fields.isEmpty() || !fields.values().stream().allMatch(JsonPrimitive.class::isInstance)) {
            throw new TerminalException(
                    "The key of an entry in status." + list
                            + " would not tell it from those of others. Give it texts, such as your controller's name and the resource's.");
        }
        return new EntryKey(kind, list, fields);
    }

    public JsonObject toJson() {
        JsonObject key = new JsonObject();
        fields.forEach(key::add);
        return key;
    }

    /** Returns the values that an item has in this key's fields, as one text. */
    public String valuesOf(JsonElement item) {
        return fields.keySet().stream()
                .map(path -> String.valueOf(Trees.at(item, steps(path))))
                .collect(Collectors.joining(","));
    }

    /** Returns what {@link #valuesOf} gives for an item with this key. */
    public String values() {
        return fields.values().stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    public JsonArray itemsOf(StoredObject object) {
        return Trees.array(object.tree("status"), steps(list));
    }

    /**
     * Returns our items, without those with the spared keys, which are another entry's although they have this key too.
     */
    public List<JsonElement> oursAmong(JsonArray items, List<EntryKey> spared) {
        return items.asList().stream().filter(item -> isOurs(item, spared)).toList();
    }

    /** Returns whether an entry, once it has this key's fields, has another key's too. */
    public boolean alsoMakes(EntryKey other, JsonObject entry) {
        return other.matches(complete(entry, List.of(), ""));
    }

    /** Returns the keys that leave out some of this one's fields, and so match its items too. */
    public List<EntryKey> broader() {
        List<String> paths = List.copyOf(fields.keySet());
        List<EntryKey> keys = new ArrayList<>();
        for (int chosen = 1; paths.size() <= MOST_COMBINED && chosen < (1 << paths.size()) - 1; chosen++) {
            SortedMap<String, JsonElement> some = new TreeMap<>(fields);
            int mask = chosen;
            some.keySet().removeIf(path -> (mask >> paths.indexOf(path) & 1) == 0);
            keys.add(new EntryKey(kind, list, some));
        }
        return keys;
    }

    /** Returns an entry with this key's fields, and with the times of its conditions carried on from the stored one. */
    public JsonObject complete(JsonObject entry, List<JsonElement> ours, String now) {
        JsonObject item = entry.deepCopy();
        fields.forEach((path, value) -> put(item, path, value));
        JsonObject stored = Trees.object(ours.stream().findFirst().orElse(null));
        for (JsonElement condition : Trees.array(item, "conditions")) {
            JsonObject known = Conditions.find(stored, Trees.text(condition, "type"));
            boolean holds = known != null && Trees.text(known, "status").equals(Trees.text(condition, "status"));
            String since = holds ? Trees.text(known, "lastTransitionTime") : now;
            // A schema that has no such field has dropped it.
            Trees.object(condition)
                    .asMap()
                    .compute("lastTransitionTime", (same, given) -> since.isEmpty() ? null : new JsonPrimitive(since));
        }
        return item;
    }

    /**
     * Returns the merge patch that leaves the list with one item of ours, in the place of the first that it has.
     *
     * @param item null to leave it with none
     * @param spared the keys of items that stay although they have this key too
     */
    public JsonObject patch(JsonArray items, @Nullable JsonObject item, List<EntryKey> spared) {
        JsonArray next = new JsonArray();
        JsonObject unplaced = item;
        for (JsonElement each : items) {
            if (!isOurs(each, spared)) {
                next.add(each);
            } else if (unplaced != null) {
                next.add(unplaced);
                unplaced = null;
            }
        }
        if (unplaced != null) {
            next.add(unplaced);
        }
        return patchTo(next);
    }

    /** Returns the merge patch that leaves the list with these items. */
    public JsonObject patchTo(JsonArray items) {
        JsonObject patch = new JsonObject();
        put(patch, "status." + list, items);
        return patch;
    }

    private boolean isOurs(JsonElement item, List<EntryKey> spared) {
        return matches(item) && spared.stream().noneMatch(other -> other.matches(item));
    }

    private boolean matches(JsonElement item) {
        return valuesOf(item).equals(values());
    }

    private static void put(JsonObject object, String path, JsonElement value) {
        String[] steps = steps(path);
        Trees.ensure(object, Arrays.copyOf(steps, steps.length - 1)).add(steps[steps.length - 1], value);
    }

    private static String[] steps(String path) {
        return path.split("\\.", -1);
    }
}
