package dev.reckon.internal.model;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A label selector in kubectl's syntax. The server evaluates it for watches, and this class for our own writes. */
public final class LabelSelector {
    public static final LabelSelector ALL = new LabelSelector(new TreeMap<>());

    private static final String KEY = "((?:[a-z0-9.-]{1,253}/)?[A-Za-z0-9](?:[\\w.-]{0,61}[A-Za-z0-9])?)";
    private static final String VALUE = "(?:[A-Za-z0-9](?:[\\w.-]{0,61}[A-Za-z0-9])?)?";
    private static final Pattern EXISTS = Pattern.compile("(!?)\\s*" + KEY);
    private static final Pattern EQUALS = Pattern.compile(KEY + "\\s*(==?|!=)\\s*(" + VALUE + ")");
    private static final Pattern ORDER = Pattern.compile(KEY + "\\s*([<>])\\s*(\\d{1,18})");
    private static final Pattern IN =
            Pattern.compile(KEY + "\\s+(in|notin)\\s*\\(\\s*(" + VALUE + "(?:\\s*,\\s*" + VALUE + ")*)\\s*\\)");

    // With no values, any value matches. With a comparison, < or >, its one value is a number.
    private record Requirement(String key, boolean negated, List<String> values, String comparison) {
        Requirement(String key, boolean negated, List<String> values) {
            this(key, negated, values, "");
        }

        boolean matches(Map<String, String> labels) {
            String value = labels.get(key);
            if (!comparison.isEmpty()) {
                return value != null
                        && value.matches("\\d{1,18}")
                        && Long.compare(Long.parseLong(value), Long.parseLong(values.get(0)))
                                == (comparison.equals(">") ? 1 : -1);
            }
            return negated != (value != null && (values.isEmpty() || values.contains(value)));
        }

        String text() {
            if (!comparison.isEmpty()) {
                return key + comparison + values.get(0);
            } else if (values.size() > 1) {
                return key + (negated ? " notin (" : " in (") + String.join(",", values) + ")";
            }
            return values.isEmpty() ? (negated ? "!" : "") + key : key + (negated ? "!=" : "=") + values.get(0);
        }
    }

    // Sorted by their text, so that selectors that mean the same share a watch.
    private final SortedMap<String, Requirement> requirements;
    private final String text;

    private LabelSelector(SortedMap<String, Requirement> requirements) {
        this.requirements = requirements;
        this.text = String.join(",", requirements.keySet());
    }

    public static LabelSelector parse(String text) {
        SortedMap<String, Requirement> requirements = new TreeMap<>();
        if (!text.isBlank()) {
            for (String part : text.split(",(?![^(]*\\))", -1)) {
                Requirement requirement = requirement(part.strip());
                requirements.put(requirement.text(), requirement);
            }
        }
        return new LabelSelector(requirements);
    }

    public LabelSelector and(LabelSelector other) {
        SortedMap<String, Requirement> both = new TreeMap<>(requirements);
        both.putAll(other.requirements);
        return new LabelSelector(both);
    }

    /** Returns it as a field of an object has it. */
    public JsonObject toJson() {
        JsonArray expressions = new JsonArray();
        for (Requirement each : requirements.values()) {
            JsonObject expression = Trees.of(
                    "key",
                    each.key(),
                    "operator",
                    each.values().isEmpty()
                            ? (each.negated() ? "DoesNotExist" : "Exists")
                            : each.negated() ? "NotIn" : "In");
            if (!each.values().isEmpty()) {
                expression.add("values", Trees.strings(each.values()));
            }
            expressions.add(expression);
        }
        return Trees.holding("matchExpressions", expressions);
    }

    public boolean isAll() {
        return text.isEmpty();
    }

    public boolean matches(Map<String, String> labels) {
        for (Requirement requirement : requirements.values()) {
            if (!requirement.matches(labels)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LabelSelector selector && text.equals(selector.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }

    private static Requirement requirement(String text) {
        Matcher exists = EXISTS.matcher(text);
        if (exists.matches()) {
            return new Requirement(exists.group(2), !exists.group(1).isEmpty(), List.of());
        }
        Matcher order = ORDER.matcher(text);
        if (order.matches()) {
            return new Requirement(order.group(1), false, List.of(order.group(3)), order.group(2));
        }
        Matcher compared = text.endsWith(")") ? IN.matcher(text) : EQUALS.matcher(text);
        if (!compared.matches()) {
            throw new IllegalArgumentException("\"" + text
                    + "\" is not a label selector. Write it as for kubectl, such as tier=web,zone in (a,b),!canary.");
        }
        List<String> values = Stream.of(compared.group(3).split(",", -1))
                .map(String::strip)
                .sorted()
                .toList();
        return new Requirement(compared.group(1), Set.of("!=", "notin").contains(compared.group(2)), values);
    }
}
