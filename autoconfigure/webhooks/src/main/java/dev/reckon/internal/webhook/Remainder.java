package dev.reckon.internal.webhook;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Difference;
import dev.reckon.internal.codec.Trees;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a round trip through another version loses of an object. It is kept as the part that differs, before and after
 * the trip, so that it can be put back wherever the object is still as the trip left it.
 */
final class Remainder {
    private static final String BEFORE = "before";
    private static final String AFTER = "after";

    private Remainder() {}

    /** Returns an empty object if nothing is lost. */
    static JsonObject of(JsonObject before, JsonObject after) {
        JsonObject remainder = new JsonObject();
        for (Difference each : Difference.between(before, after, Difference.Depth.MEMBERS)) {
            each.parentIn(Trees.ensure(remainder, BEFORE)).asMap().compute(each.key(), (key, none) -> each.before());
            each.parentIn(Trees.ensure(remainder, AFTER)).asMap().compute(each.key(), (key, none) -> each.after());
        }
        return remainder;
    }

    static JsonObject restore(JsonObject current, JsonObject remainder) {
        return Trees.object(restore(current, Trees.object(remainder, AFTER), Trees.object(remainder, BEFORE)));
    }

    private static @Nullable JsonElement restore(
            @Nullable JsonElement current, @Nullable JsonElement after, @Nullable JsonElement before) {
        if (current instanceof JsonObject object
                && after instanceof JsonObject left
                && before instanceof JsonObject original) {
            JsonObject restored = object.deepCopy();
            Stream.concat(left.keySet().stream(), original.keySet().stream())
                    .distinct()
                    .forEach(key -> restored.asMap()
                            .compute(key, (same, value) -> restore(value, left.get(key), original.get(key))));
            return restored;
        } else if (Trees.same(current, after)) {
            return before;
        } else if (current instanceof JsonArray list
                && after instanceof JsonArray left
                && before instanceof JsonArray original
                && left.size() == original.size()) {
            JsonArray restored = new JsonArray();
            Set<Integer> unused =
                    IntStream.range(0, left.size()).boxed().collect(Collectors.toCollection(TreeSet::new));
            for (JsonElement element : list) {
                // An element is the same one if it is unchanged, or has the same name.
                Integer index = unused.stream()
                        .filter(i -> Trees.same(element, left.get(i))
                                || (Trees.at(element, "name") != null
                                        && Trees.same(Trees.at(element, "name"), Trees.at(left.get(i), "name"))))
                        .findFirst()
                        .orElse(-1);
                restored.add(unused.remove(index) ? restore(element, left.get(index), original.get(index)) : element);
            }
            return restored;
        }
        return current;
    }
}
