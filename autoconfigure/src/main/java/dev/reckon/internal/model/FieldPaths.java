package dev.reckon.internal.model;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.support.Texts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The paths at which objects differ. Paths are shown to people; values never are. */
public final class FieldPaths {
    /** No more paths than this are kept of one change. */
    public static final int MOST = 24;

    private static final Set<List<String>> BOOKKEEPING = Set.of(
            List.of("metadata", "resourceVersion"),
            List.of("metadata", "generation"),
            List.of("metadata", "annotations", Marks.DIGEST));

    private final List<List<String>> found = new ArrayList<>();
    private final List<String> path = new ArrayList<>();

    private FieldPaths() {}

    /** Returns the first few paths that differ, those outside metadata first. A list's index is a step of its own. */
    public static List<List<String>> between(StoredObject before, StoredObject after) {
        try {
            return between(before.tree(), after.tree());
        } catch (UnfitObjectException e) {
            return List.of();
        }
    }

    private static List<List<String>> between(JsonObject before, JsonObject after) {
        FieldPaths paths = new FieldPaths();
        paths.compare(before, after);
        paths.found.sort(Comparator.comparing(each -> each.get(0).equals("metadata")));
        return paths.found;
    }

    /** Returns the first few paths that a merge patch sets or removes. */
    public static List<List<String>> of(JsonObject patch) {
        FieldPaths paths = new FieldPaths();
        paths.leaves(patch);
        return paths.found;
    }

    private void leaves(JsonObject patch) {
        for (Map.Entry<String, JsonElement> member : patch.entrySet()) {
            path.add(member.getKey());
            if (member.getValue() instanceof JsonObject nested && !nested.isEmpty()) {
                leaves(nested);
            } else if (found.size() < MOST) {
                found.add(List.copyOf(path));
            }
            path.remove(path.size() - 1);
        }
    }

    /** Joins the steps of each path with dots. The strings are shared, since history repeats them endlessly. */
    public static List<String> render(List<List<String>> paths) {
        List<String> texts = new ArrayList<>();
        for (List<String> steps : paths) {
            texts.add(
                    Texts.printable(String.join(".", steps).replace(".[", "[")).intern());
        }
        return List.copyOf(texts);
    }

    private void compare(@Nullable JsonElement before, @Nullable JsonElement after) {
        if (found.size() >= MOST || BOOKKEEPING.contains(path)) {
            return;
        }
        if (isObjectOrAbsent(before) && isObjectOrAbsent(after)) {
            Set<String> keys = new LinkedHashSet<>(Trees.object(after).keySet());
            keys.addAll(Trees.object(before).keySet());
            for (String key : keys) {
                step(key, Trees.object(before).get(key), Trees.object(after).get(key));
            }
            if (keys.isEmpty() && (before == null) != (after == null)) {
                found.add(List.copyOf(path));
            }
        } else if (before instanceof JsonArray old && after instanceof JsonArray now && old.size() == now.size()) {
            for (int i = 0; i < old.size(); i++) {
                step("[" + i + "]", old.get(i), now.get(i));
            }
        } else if (!Trees.same(before, after)) {
            found.add(List.copyOf(path));
        }
    }

    private void step(String name, @Nullable JsonElement before, @Nullable JsonElement after) {
        path.add(name);
        compare(before, after);
        path.remove(path.size() - 1);
    }

    private static boolean isObjectOrAbsent(@Nullable JsonElement value) {
        return value == null || value instanceof JsonObject;
    }
}
