package dev.reckon.internal.model;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Difference;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.support.Texts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** The paths at which objects differ. Paths are shown to people; values never are. */
public final class FieldPaths {
    /** No more paths than this are kept of one change. */
    public static final int MOST = 24;

    private static final Set<List<String>> BOOKKEEPING = Set.of(
            List.of("metadata", "resourceVersion"),
            List.of("metadata", "generation"),
            List.of("metadata", "annotations", Marks.DIGEST));

    private FieldPaths() {}

    /** Returns the first few paths that differ, those outside metadata first. A list's index is a step of its own. */
    public static List<List<String>> between(StoredObject before, StoredObject after) {
        try {
            return paths(before.tree(), after.tree()).stream()
                    .filter(path -> !BOOKKEEPING.contains(path))
                    .limit(MOST)
                    .sorted(Comparator.comparing(path -> path.get(0).equals("metadata")))
                    .toList();
        } catch (UnfitObjectException e) {
            return List.of();
        }
    }

    /** Returns the first few paths that a merge patch sets or removes. */
    public static List<List<String>> of(JsonObject patch) {
        List<List<String>> paths = paths(new JsonObject(), patch);
        return List.copyOf(paths.subList(0, Math.min(MOST, paths.size())));
    }

    /** Joins the steps of each path with dots. The strings are shared, since history repeats them endlessly. */
    public static List<String> render(List<List<String>> paths) {
        List<String> fields = new ArrayList<>(paths.size());
        for (List<String> path : paths) {
            fields.add(Texts.printable(Difference.field(path)).intern());
        }
        return List.copyOf(fields);
    }

    private static List<List<String>> paths(JsonObject before, JsonObject after) {
        List<List<String>> paths = new ArrayList<>();
        for (Difference each : Difference.between(before, after, Difference.Depth.PLACES)) {
            paths.add(each.path());
        }
        return paths;
    }
}
