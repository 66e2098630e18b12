package dev.reckon.internal.reconcile.status;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** A condition as a pass wants it. */
public record WantedCondition(String type, boolean status, String reason, String message) {
    /**
     * Returns the list with the wanted conditions in it. Others' conditions stay, and so do the times of those that
     * hold.
     */
    static JsonArray merge(JsonArray stored, Collection<WantedCondition> wanted, long generation, Instant now) {
        JsonArray merged = stored.deepCopy();
        for (WantedCondition each : wanted) {
            JsonObject condition = find(merged, each.type);
            if (condition == null) {
                condition = Trees.of("type", each.type);
                merged.add(condition);
            }
            String status = each.status ? "True" : "False";
            if (!Trees.text(condition, "status").equals(status)) {
                condition.addProperty("status", status);
                condition.addProperty(
                        "lastTransitionTime",
                        now.truncatedTo(ChronoUnit.SECONDS).toString());
            }
            condition.addProperty("reason", each.reason);
            condition.addProperty("message", each.message);
            if (generation > 0) {
                condition.addProperty("observedGeneration", generation);
            }
        }
        return merged;
    }

    public static @Nullable JsonObject find(JsonArray conditions, String type) {
        for (JsonElement condition : conditions) {
            if (Trees.text(condition, "type").equals(type)) {
                return condition.getAsJsonObject();
            }
        }
        return null;
    }
}
