package dev.reckon.internal.reconcile.status;

import com.google.gson.JsonArray;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.MergePatch;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.Conditions;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.spec.OperatorSpec;
import java.time.Instant;
import java.util.Collection;

/** What a pass changes in its primary's status: the reconciler's fields, the conditions and the generation. */
final class StatusPatch {
    private final OperatorSpec spec;
    private final JsonObject patch;
    private final Collection<WantedCondition> conditions;

    StatusPatch(OperatorSpec spec, JsonObject edit, Collection<WantedCondition> conditions) {
        this.spec = spec;
        this.patch = edit.deepCopy();
        this.conditions = conditions;
        // If the status class has these fields, a new status object has them unset. That must not remove them.
        if (!conditions.isEmpty() && patch.get("conditions") instanceof JsonNull) {
            patch.remove("conditions");
        }
        if (spec.keepsObservedGeneration()) {
            patch.remove("observedGeneration");
        }
        patch.remove(Marks.RECORDS);
    }

    /** Returns whether someone has changed any of it between two states. */
    boolean isContested(JsonObject then, JsonObject now) {
        for (WantedCondition each : conditions) {
            if (!Trees.same(Conditions.find(then, each.type()), Conditions.find(now, each.type()))) {
                return true;
            }
        }
        return !patch.isEmpty() && MergePatch.touches(patch, then, now);
    }

    /** Returns the merge patch of a stored status; empty if nothing is new. */
    JsonObject over(JsonObject stored, long generation, Instant now) {
        if (!conditions.isEmpty()) {
            JsonArray base = Trees.array(patch.has("conditions") ? patch : stored, "conditions");
            for (WantedCondition each : conditions) {
                JsonObject known = Conditions.find(stored, each.type());
                if (known != null && Conditions.find(base, each.type()) == null) {
                    base.add(known);
                }
            }
            patch.add(
                    "conditions",
                    WantedCondition.merge(base, conditions, spec.primaryKind().isBuiltIn() ? 0 : generation, now));
            if (Trees.same(patch.get("conditions"), Trees.array(stored, "conditions"))) {
                patch.remove("conditions");
            }
        }
        if (spec.keepsObservedGeneration() && Trees.number(stored, 0, "observedGeneration") != generation) {
            patch.addProperty("observedGeneration", generation);
        }
        return patch;
    }
}
