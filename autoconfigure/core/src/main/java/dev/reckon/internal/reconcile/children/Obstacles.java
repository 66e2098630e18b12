package dev.reckon.internal.reconcile.children;

import com.google.gson.JsonObject;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.codec.MergePatch;
import dev.reckon.internal.model.StoredObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Removes what keeps the server from taking a declaration: a default or someone else's field, which an apply cannot
 * remove. Dry runs show which, so a part goes only if the server has one complaint fewer without it.
 */
final class Obstacles {
    private static final int MOST_DRY_RUNS = 24;

    private final ObjectWriter writer;
    private final StoredObject state;
    private final Merged merged;
    private final List<Merged.Surplus> removed = new ArrayList<>();
    private int dryRuns;

    Obstacles(ObjectWriter writer, StoredObject state, JsonObject declared, String manager) {
        this.writer = writer;
        this.state = state;
        this.merged = new Merged(declared, state, manager);
    }

    /** Returns the patch that brings in the declaration without its obstacles, or null if no removal helps. */
    @Nullable
    JsonObject findPatch(ApiFailure refusal) {
        if (near(refusal.causes()).isEmpty()) {
            return null;
        }
        List<ApiFailure.Cause> complaints = dryRun();
        while (!complaints.isEmpty()) {
            int before = complaints.size();
            for (Iterator<Merged.Surplus> each = near(complaints).iterator();
                    each.hasNext() && complaints.size() == before && dryRuns < MOST_DRY_RUNS; ) {
                removed.add(each.next());
                List<ApiFailure.Cause> left = dryRun();
                if (left.size() < before) {
                    complaints = left;
                } else {
                    removed.remove(removed.size() - 1);
                }
            }
            if (complaints.size() == before) {
                return null;
            }
        }
        return removed.isEmpty() ? null : patch();
    }

    /** Returns the paths of what the patch removes. */
    List<String> removedPaths() {
        return removed.stream()
                .map(each -> String.join(".", each.parent()) + (each.key().isEmpty() ? "[]" : "." + each.key()))
                .toList();
    }

    private JsonObject patch() {
        return MergePatch.between(state.tree(), merged.without(removed));
    }

    private List<ApiFailure.Cause> dryRun() {
        dryRuns++;
        ApiFailure refusal = writer.tryPatch(state, patch());
        return refusal == null
                ? List.of()
                : refusal.causes().isEmpty()
                        ? Collections.nCopies(100, new ApiFailure.Cause("", "", ""))
                        : refusal.causes();
    }

    /** Returns the surplus at, above or beside the fields that the server names, the nearest first. */
    private List<Merged.Surplus> near(List<ApiFailure.Cause> complaints) {
        List<List<String>> fields = complaints.stream()
                .map(cause -> List.of(cause.field().replaceAll("\\[[^]]*]", "").split("\\.", -1)))
                .toList();
        ToIntFunction<Merged.Surplus> nearness = each ->
                fields.stream().mapToInt(field -> nearness(each, field)).max().orElse(0);
        return merged.surplus().stream()
                .filter(each -> nearness.applyAsInt(each) > 0 && !removed.contains(each))
                .sorted(Comparator.comparingInt(nearness).reversed())
                .toList();
    }

    private static int nearness(Merged.Surplus surplus, List<String> field) {
        int depth = surplus.parent().size();
        if (depth == 0 || depth > field.size() || !field.subList(0, depth).equals(surplus.parent())) {
            return 0;
        }
        boolean named = depth < field.size() && field.get(depth).equals(surplus.key());
        return named ? 2 * depth + 1 : field.size() - depth <= 2 ? 2 * depth : 0;
    }
}
