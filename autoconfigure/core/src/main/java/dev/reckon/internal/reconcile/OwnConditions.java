package dev.reckon.internal.reconcile;

import static java.util.Objects.requireNonNull;

import dev.reckon.TerminalException;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.reconcile.status.WantedCondition;
import dev.reckon.internal.spec.OperatorSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The conditions that a reconciler sets in one pass, checked as it sets them. */
final class OwnConditions {
    private static final Pattern REASON = Pattern.compile("[A-Za-z]([\\w,:]{0,126}\\w)?");

    private final Map<String, WantedCondition> byType = new LinkedHashMap<>();
    private final OperatorSpec spec;
    private final Redactor redactor;

    OwnConditions(OperatorSpec spec, Redactor redactor) {
        this.spec = spec;
        this.redactor = redactor;
    }

    void set(String type, String status, String reason, String message) {
        put(new WantedCondition(type, status, checked(reason), requireNonNull(message)));
    }

    void remove(String type) {
        put(WantedCondition.absent(type, ""));
    }

    /** Returns them free of Secret values. */
    List<WantedCondition> clean() {
        return byType.values().stream()
                .map(each -> each.withMessage(redactor.message(each.message())))
                .toList();
    }

    /** Returns the reason of a condition or an Event, and throws if Kubernetes would not take it. */
    static String checked(String reason) {
        if (!REASON.matcher(reason).matches()) {
            throw new TerminalException(
                    "\"" + reason + "\" cannot be a reason. Use one word in CamelCase, such as BackupFailed.");
        }
        return reason;
    }

    private void put(WantedCondition condition) {
        String type = condition.type();
        if (spec.keepsCondition() && type.equals(spec.condition())) {
            throw new TerminalException("Reckon keeps the condition " + type
                    + ". Call waitFor or throw to make it False, or set condition = \"\" in @Operator.");
        } else if (!OperatorSpec.CONDITION_TYPE.matcher(type).matches()) {
            throw new TerminalException(
                    "\"" + type + "\" cannot be a condition's type. Use one word, such as Degraded.");
        }
        byType.put(type, condition);
    }
}
