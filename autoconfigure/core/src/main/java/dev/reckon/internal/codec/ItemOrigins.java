package dev.reckon.internal.codec;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.TerminalException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tells which stored item each item of an edited list is, so that it keeps the fields which its class lacks. From the
 * strongest evidence to the weakest, an item is the same Java object, an equal one, the only one of its name, or the
 * one in its place. Where none of that settles it and an unknown field is at stake, the edit is refused.
 */
final class ItemOrigins {
    static final int NEW = -1;

    private final JsonArray stored;
    private final JsonArray before;
    private final JsonArray after;
    private final int[] origins;
    private final BitSet taken = new BitSet();

    private ItemOrigins(JsonArray stored, JsonArray before, JsonArray after) {
        this.stored = stored;
        this.before = before;
        this.after = after;
        this.origins = new int[after.size()];
        Arrays.fill(origins, NEW);
    }

    /** Returns, for each item after the edit, its place before it or {@link #NEW}. */
    static int[] of(JsonArray stored, JsonArray before, JsonArray after, Instances instances) {
        ItemOrigins items = new ItemOrigins(stored, before, after);
        items.matchInstances(instances);
        items.matchEquals();
        items.matchEdits();
        return items.origins;
    }

    /** Throws for a list that its class has shortened, as a set does with items that look alike. */
    static void requireNoneMerged(JsonArray stored, JsonArray before) {
        for (JsonElement item : stored) {
            before.asList().stream()
                    .min(Comparator.comparingLong(
                            read -> differences(read, item).count()))
                    .ifPresent(closest -> refuseIfItHasMore(item, closest));
        }
    }

    private void matchInstances(Instances instances) {
        for (int index : open()) {
            free(old -> instances.areOne(before.get(old), after.get(index))).stream()
                    .findFirst()
                    .ifPresent(old -> match(index, old));
        }
    }

    private void matchEquals() {
        for (int index : open()) {
            JsonElement item = after.get(index);
            List<Integer> alike = free(old -> Trees.same(before.get(old), item));
            if (!alike.isEmpty()) {
                if (alike.size() > 1
                        && open().stream()
                                        .filter(each -> Trees.same(after.get(each), item))
                                        .count()
                                < alike.size()) {
                    // Some of them are gone or changed, and it matters which.
                    alike.forEach(other -> refuseIfDifferent(stored.get(other), stored.get(alike.get(0))));
                }
                match(index, alike.get(0));
            }
        }
    }

    /** What is left has been edited, or is new and may stand beside one that was removed. */
    private void matchEdits() {
        Map<String, List<Integer>> byName = open().stream().collect(Collectors.groupingBy(i -> nameOf(after.get(i))));
        byName.forEach((name, edited) -> {
            List<Integer> candidates = free(old -> nameOf(before.get(old)).equals(name));
            boolean named = !name.isEmpty() && edited.size() == 1 && candidates.size() == 1;
            if (named || stayedInPlace(edited, candidates)) {
                IntStream.range(0, edited.size()).forEach(i -> match(edited.get(i), candidates.get(i)));
            } else {
                candidates.forEach(old -> refuseIfItHasMore(stored.get(old), before.get(old)));
            }
        });
    }

    /** Returns whether each has its place and most of its values, and resembles no other candidate more. */
    private boolean stayedInPlace(List<Integer> edited, List<Integer> candidates) {
        return before.size() == after.size()
                && edited.equals(candidates)
                && edited.stream().allMatch(index -> {
                    int changed = distance(index, index);
                    return changed
                                    <= Math.max(
                                            1, Trees.object(before.get(index)).size() / 2)
                            && candidates.stream().allMatch(other -> distance(other, index) >= changed);
                });
    }

    private int distance(int old, int index) {
        JsonObject item = Trees.object(after.get(index));
        // A member that the edit adds says nothing against its being the same item.
        return (int) Trees.object(before.get(old)).entrySet().stream()
                .filter(member -> !Trees.same(member.getValue(), item.get(member.getKey())))
                .count();
    }

    private static void refuseIfDifferent(JsonElement item, JsonElement other) {
        differences(other, item).findFirst().ifPresent(ItemOrigins::refuse);
    }

    // Other differences come from the class, which makes up zeros and has its own way to write a quantity.
    private static void refuseIfItHasMore(JsonElement stored, JsonElement read) {
        differences(read, stored)
                .filter(each -> each.before() == null)
                .findFirst()
                .ifPresent(ItemOrigins::refuse);
    }

    private static Stream<Difference> differences(JsonElement one, JsonElement other) {
        return Difference.between(Trees.holding("", one), Trees.holding("", other), Difference.Depth.PLACES).stream();
    }

    private static void refuse(Difference hidden) {
        throw new TerminalException("After this edit, nobody can tell which item of a list has which value of "
                + hidden.field().replaceFirst("^\\.", "")
                + ", a field that their class lacks. Add that field to the class.");
    }

    private static String nameOf(JsonElement item) {
        return Trees.text(item, Trees.at(item, "name") != null ? "name" : "type");
    }

    private void match(int index, int old) {
        origins[index] = old;
        taken.set(old);
    }

    private List<Integer> open() {
        return IntStream.range(0, after.size())
                .filter(index -> origins[index] == NEW && !after.get(index).isJsonPrimitive())
                .boxed()
                .toList();
    }

    private List<Integer> free(IntPredicate wanted) {
        return IntStream.range(0, before.size())
                .filter(old -> !taken.get(old) && wanted.test(old))
                .boxed()
                .toList();
    }
}
