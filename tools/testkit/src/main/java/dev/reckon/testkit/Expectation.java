package dev.reckon.testkit;

import dev.reckon.testkit.State.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * The state after one step of a scenario, learnt from two clean runs: a value in which they differ is a generated one.
 */
final class Expectation {
    private final State first;
    private final State second;
    private final List<String> ignored;

    Expectation(State first, State second, List<String> ignored) {
        this.first = first;
        this.second = second;
        this.ignored = ignored;
    }

    /** What differs now, and might still come right. */
    List<String> differences(State actual) {
        return differences(actual, field -> true);
    }

    /** As {@link #differences(State)}, in some of the fields. */
    List<String> differences(State actual, Predicate<Field> compared) {
        Set<Field> fields = new TreeSet<>(first.values.keySet());
        fields.addAll(actual.values.keySet());
        fields.removeIf(compared.negate());
        List<String> differences = new ArrayList<>();
        Set<String> miscounted = new HashSet<>();
        for (Field field : fields) {
            int expected = values(first, field).size();
            int found = values(actual, field).size();
            if (field.path().equals(State.EXISTENCE) && expected != found) {
                miscounted.add(field.object());
                differences.add(field.object() + ": there are " + found + ", not " + expected);
            }
        }
        for (Field field : fields) {
            List<String> expected = values(first, field);
            List<String> found = values(actual, field);
            boolean same = isGenerated(field) ? expected.size() == found.size() : expected.equals(found);
            if (!same && !isIgnored(field) && !miscounted.contains(field.object())) {
                differences.add(field + " is " + show(field, found) + ", not " + show(field, expected));
            }
        }
        return differences;
    }

    /** What went wrong on the way, which no later repair undoes. */
    List<String> damage(State actual) {
        List<String> damage = new ArrayList<>();
        actual.creations.forEach((object, count) -> {
            int allowed = Math.max(first.creations.getOrDefault(object, 0), second.creations.getOrDefault(object, 0));
            if (count > allowed) {
                damage.add(object + " was created " + times(count) + ", but " + times(allowed) + " in a clean run");
            }
        });
        actual.versions.forEach((field, count) -> {
            int allowed = Math.max(first.versions.getOrDefault(field, 1), second.versions.getOrDefault(field, 1));
            // A status reports on the way there, which a fault may rightly change.
            if (count > allowed
                    && isGenerated(field)
                    && !isIgnored(field)
                    && !field.path().startsWith("status.")) {
                damage.add(field + " was generated " + times(count) + ", but " + times(allowed) + " in a clean run");
            }
        });
        return damage;
    }

    /** Which generated values a restore has lost. The server's own, such as a Service's address, do not count. */
    List<String> lost(State before, State after) {
        return before.values.keySet().stream()
                .filter(field -> isGenerated(field)
                        && !isIgnored(field)
                        && !field.path().startsWith("spec.clusterIP")
                        && !values(before, field).equals(values(after, field)))
                .map(field -> field + " was generated again")
                .toList();
    }

    boolean isGenerated(Field field) {
        return !values(first, field).equals(values(second, field));
    }

    private boolean isIgnored(Field field) {
        return ignored.stream()
                .anyMatch(path -> (field.path() + ".").startsWith(path + ".")
                        || field.path().startsWith(path + "["));
    }

    static List<String> values(State state, Field field) {
        return state.values.getOrDefault(field, List.of());
    }

    /** A generated value is hidden wherever it is, as it may be a copy of a password. */
    private String show(Field field, List<String> values) {
        if (values.isEmpty()) {
            return "absent";
        }
        if (field.object().startsWith("Secret ") || isGenerated(field)) {
            return Redaction.HIDDEN;
        }
        String text = "\"" + String.join("\", \"", values) + "\"";
        return text.length() > 200 ? text.substring(0, 200) + "..." : text;
    }

    private static String times(int count) {
        return count == 1 ? "once" : count + " times";
    }
}
