package dev.reckon.internal.reconcile.children;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.StoredObject;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts the server's refusal of a child into words that lead with the field and the cause. */
final class RefusalText {
    private RefusalText() {}

    static String of(ApiFailure refusal, JsonObject declared, @Nullable StoredObject state) {
        String changed = "";
        if (state != null
                && refusal.causes().size() == 1
                && refusal.causes().get(0).field().equals("spec")) {
            // The server names only the spec, and then the fields in it that may change.
            JsonObject stored = state.tree("spec");
            String said = refusal.causes().get(0).message();
            changed = Trees.object(declared, "spec").entrySet().stream()
                    .filter(member -> !said.contains(member.getKey())
                            && !isWithin(member.getValue(), stored.get(member.getKey())))
                    .map(member -> "spec." + member.getKey())
                    .collect(Collectors.joining(", "));
        }
        String explanation = refusal.explanation();
        return "the API server refuses it: "
                + (!changed.isEmpty() && explanation.startsWith("spec:")
                        ? changed + explanation.substring("spec".length())
                        : explanation);
    }

    private static boolean isWithin(JsonElement declared, @Nullable JsonElement stored) {
        if (declared instanceof JsonObject object) {
            return object.entrySet().stream()
                    .allMatch(member -> isWithin(member.getValue(), Trees.at(stored, member.getKey())));
        } else if (declared instanceof JsonArray list) {
            JsonArray other = Trees.array(stored);
            return list.size() == other.size()
                    && IntStream.range(0, list.size()).allMatch(i -> isWithin(list.get(i), other.get(i)));
        }
        return Trees.same(declared, stored);
    }
}
