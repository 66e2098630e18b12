package dev.reckon.internal.history;

import com.google.gson.JsonElement;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.model.ManagedFields;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.support.Texts;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the object itself says of a resource, which is the same on every replica and after a restart.
 *
 * @param notReadySince null while the reconciler's condition is true, or missing
 * @param troubles its other conditions that report trouble
 */
record Reported(@Nullable Instant notReadySince, List<ResourceDetail.Condition> troubles) {
    static final Reported NOTHING = new Reported(null, List.of());

    private static final int MOST_CONDITIONS = 50;
    // A condition does not say which of its values is the good one, so this goes by the names that are in common use.
    private static final Pattern BAD_IF_TRUE = Pattern.compile(
            ".*(Refused|Leftovers|Degraded|Stalled|Failed|Failure|Failing|Error|Errors|Conflicted|Pressure|Unavailable|Unhealthy|NotReady)");
    private static final Pattern BAD_IF_FALSE = Pattern.compile(
            ".*(Ready|Available|Accepted|Healthy|Synced|Programmed|ResolvedRefs|Valid|Reconciled|Succeeded)");

    static Reported by(StoredObject primary, OperatorSpec spec) {
        List<ResourceDetail.Condition> all = conditionsOf(primary);
        Instant since = all.stream()
                .filter(each ->
                        each.type().equals(spec.condition()) && !each.status().equals("True"))
                .findFirst()
                .map(ResourceDetail.Condition::since)
                .orElse(null);
        List<ResourceDetail.Condition> troubles = all.stream()
                .filter(each -> each.trouble() && !each.type().equals(spec.condition()))
                .toList();
        return since == null && troubles.isEmpty() ? NOTHING : new Reported(since, troubles);
    }

    static List<ResourceDetail.Condition> conditionsOf(StoredObject primary) {
        try {
            return Trees.array(primary.tree("status"), "conditions").asList().stream()
                    .limit(MOST_CONDITIONS)
                    .map(Reported::condition)
                    .toList();
        } catch (UnfitObjectException unreadable) {
            return List.of();
        }
    }

    /** Returns the last write by a manager of the spec. One that only removes fields leaves no trace. */
    static ResourceDetail.@Nullable Edit lastEditOf(StoredObject primary) {
        return primary.managedFields().stream()
                .filter(entry -> !entry.time().isEmpty()
                        && entry.fields().keySet().stream().anyMatch(key -> !key.matches("f:(metadata|status)")))
                .max(Comparator.comparing(ManagedFields::time))
                .map(entry -> new ResourceDetail.Edit(Texts.shorten(entry.manager()), time(entry.time())))
                .orElse(null);
    }

    static @Nullable Instant time(String text) {
        try {
            return OffsetDateTime.parse(text).toInstant();
        } catch (DateTimeParseException none) {
            return null;
        }
    }

    private static ResourceDetail.Condition condition(JsonElement stored) {
        String type = Texts.shorten(Trees.text(stored, "type"));
        String status = Texts.shorten(Trees.text(stored, "status"));
        long generation = Trees.number(stored, 0, "observedGeneration");
        return new ResourceDetail.Condition(
                type,
                status,
                Texts.shorten(Trees.text(stored, "reason")),
                Texts.shorten(Trees.text(stored, "message")),
                time(Trees.text(stored, "lastTransitionTime")),
                generation == 0 ? null : generation,
                BAD_IF_TRUE.matcher(type).matches()
                        ? status.equals("True")
                        : status.equals("False") && BAD_IF_FALSE.matcher(type).matches());
    }
}
