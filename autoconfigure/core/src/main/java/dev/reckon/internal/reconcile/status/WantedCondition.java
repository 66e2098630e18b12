package dev.reckon.internal.reconcile.status;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.Conditions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;

/**
 * A condition as a pass wants it.
 *
 * @param status as Kubernetes writes it; empty to remove the condition
 */
public record WantedCondition(String type, String status, String reason, String message) {
    public WantedCondition(String type, boolean status, String reason, String message) {
        this(type, status ? "True" : "False", reason, message);
    }

    public WantedCondition withMessage(String other) {
        return new WantedCondition(type, status, reason, other);
    }

    /** Removes a condition if its reason starts with a text, so that another's of the same type stays. */
    public static WantedCondition absent(String type, String reasonPrefix) {
        return new WantedCondition(type, "", reasonPrefix, "");
    }

    /**
     * Returns the list with the wanted conditions in it. Others' conditions stay, and so do the times of those that
     * hold.
     */
    static JsonArray merge(JsonArray stored, Collection<WantedCondition> wanted, long generation, Instant now) {
        JsonArray merged = stored.deepCopy();
        for (WantedCondition each : wanted) {
            JsonObject condition = Conditions.find(merged, each.type);
            if (each.status.isEmpty()) {
                merged.asList()
                        .removeIf(one -> Trees.text(one, "type").equals(each.type)
                                && Trees.text(one, "reason").startsWith(each.reason));
                continue;
            }
            if (condition == null) {
                condition = Trees.of("type", each.type);
                merged.add(condition);
            }

            if (!Trees.text(condition, "status").equals(each.status)) {
                condition.addProperty("status", each.status);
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
}
