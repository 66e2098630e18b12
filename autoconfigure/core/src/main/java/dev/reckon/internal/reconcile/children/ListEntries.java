package dev.reckon.internal.reconcile.children;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import dev.reckon.internal.codec.Trees;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Matches the elements of a list with their entries in {@code managedFields}. */
final class ListEntries {
    private ListEntries() {}

    /**
     * Returns each element's entry, or null where it has none. The server may have added defaults to a key, such as a
     * port's protocol, so exact matches go first.
     */
    static List<@Nullable String> match(JsonArray elements, Set<String> keys) {
        Set<String> unused = new LinkedHashSet<>(keys);
        List<@Nullable String> found = new ArrayList<>(Collections.nCopies(elements.size(), null));
        for (boolean orAbsent : List.of(false, true)) {
            for (int i = 0; i < elements.size(); i++) {
                JsonElement element = elements.get(i);
                if (found.get(i) == null) {
                    found.set(
                            i,
                            unused.stream()
                                    .filter(key -> matches(key, element, orAbsent))
                                    .findFirst()
                                    .orElse(null));
                    unused.remove(found.get(i));
                }
            }
        }
        return found;
    }

    static @Nullable JsonElement elementOf(String key, @Nullable JsonElement list) {
        return Trees.array(list).asList().stream()
                .filter(element -> matches(key, element, false))
                .findFirst()
                .orElse(null);
    }

    private static boolean matches(String key, JsonElement element, boolean orAbsent) {
        if (!key.startsWith("k:")) {
            return key.startsWith("v:") && Trees.same(Trees.parse(key.substring(2)), element);
        }
        return Trees.object(Trees.parse(key.substring(2))).entrySet().stream().allMatch(field -> {
            JsonElement value = Trees.at(element, field.getKey());
            return value == null ? orAbsent : Trees.same(value, field.getValue());
        });
    }
}
