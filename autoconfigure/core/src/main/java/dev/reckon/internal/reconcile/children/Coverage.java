package dev.reckon.internal.reconcile.children;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.ManagedFields;
import dev.reckon.internal.model.StoredObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells from {@code managedFields} whether every field of an intent is still ours. A field that someone edits or
 * removes leaves our entry, so drift shows without comparing values, which the server is free to rewrite.
 */
final class Coverage {
    private static final Set<String> UNTRACKED_METADATA = Set.of("name", "namespace");

    private Coverage() {}

    static boolean isComplete(JsonObject intent, StoredObject state, String manager) {
        JsonObject ours = null;
        List<JsonObject> others = new ArrayList<>();
        for (ManagedFields entry : state.managedFields()) {
            if (entry.isApplyBy(manager)) {
                ours = entry.fields();
            } else {
                others.add(entry.fields());
            }
        }
        JsonObject tracked = new JsonObject();
        intent.asMap().forEach(tracked::add);
        tracked.remove("apiVersion");
        tracked.remove("kind");
        JsonObject metadata = Trees.object(intent, "metadata").deepCopy();
        metadata.keySet().removeAll(UNTRACKED_METADATA);
        ChildMarks.leaveOutDefaults(Trees.object(metadata, "annotations"), state.annotations());
        tracked.add("metadata", metadata);
        return ours != null && covers(tracked, state.tree(), ours, others);
    }

    private static boolean covers(
            JsonElement wanted, @Nullable JsonElement stored, @Nullable JsonObject ours, List<JsonObject> others) {
        if (wanted.isJsonNull()) {
            return true;
        } else if (ours == null) {
            // The server records no owner for some empty lists and maps. An atomic map, such as a selector, passes
            // whole to whoever fills it.
            return wanted instanceof JsonArray list
                    ? list.isEmpty() && Trees.array(stored).isEmpty()
                    : wanted instanceof JsonObject map
                            && map.isEmpty()
                            && stored != null
                            && (Trees.object(stored).isEmpty()
                                    || others.stream().noneMatch(JsonObject::isEmpty));
        } else if (wanted.isJsonPrimitive()) {
            return true;
        } else if (ours.isEmpty() || (ours.size() == 1 && ours.has("."))) {
            return isWhole(wanted, stored, others);
        } else if (wanted instanceof JsonObject map) {
            return map.entrySet().stream()
                    .allMatch(member -> coversAt(
                            "f:" + member.getKey(),
                            member.getValue(),
                            Trees.at(stored, member.getKey()),
                            ours,
                            others));
        }
        JsonArray elements = Trees.array(wanted);
        List<@Nullable String> keys = ListEntries.match(elements, ours.keySet());
        for (int i = 0; i < elements.size(); i++) {
            String key = keys.get(i);
            if (key == null || !coversAt(key, elements.get(i), ListEntries.elementOf(key, stored), ours, others)) {
                return false;
            }
        }
        return true;
    }

    private static boolean coversAt(
            String key, JsonElement wanted, @Nullable JsonElement stored, JsonObject ours, List<JsonObject> others) {
        List<JsonObject> beneath = new ArrayList<>();
        for (JsonObject other : others) {
            if (other.get(key) instanceof JsonObject set) {
                beneath.add(set);
            }
        }
        return covers(wanted, stored, ours.get(key) instanceof JsonObject set ? set : null, beneath);
    }

    /**
     * Returns whether a field is still ours although {@code managedFields} lists nothing under it. That is so for an
     * atomic value, and not for a map or list whose members have all passed to other managers.
     */
    private static boolean isWhole(JsonElement wanted, @Nullable JsonElement stored, List<JsonObject> others) {
        if (wanted instanceof JsonObject map
                ? map.isEmpty()
                : Trees.array(wanted).isEmpty()) {
            return true;
        }
        boolean present = wanted instanceof JsonObject map
                ? map.entrySet().stream()
                        .allMatch(member -> member.getValue().isJsonNull() || Trees.at(stored, member.getKey()) != null)
                : Trees.array(stored).size() >= Trees.array(wanted).size();
        return present && others.stream().allMatch(JsonObject::isEmpty);
    }
}
