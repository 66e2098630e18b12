package dev.reckon.sample.schedule;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The five fields of a crontab line, and what Kubernetes takes in each. */
enum CronField {
    MINUTE("minute", 0, 59, ""),
    HOUR("hour", 0, 23, ""),
    DAY_OF_MONTH("dayOfMonth", 1, 31, ""),
    MONTH("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    DAY_OF_WEEK("dayOfWeek", 0, 6, "sun mon tue wed thu fri sat");

    private static final Pattern PART = Pattern.compile("(?:[*?]|(\\w+)(?:-(\\w+))?)(?:/0*[1-9]\\d{0,5})?");

    private final String property;
    private final int least;
    private final int most;
    private final String names;

    CronField(String property, int least, int most, String names) {
        this.property = property;
        this.least = least;
        this.most = most;
        this.names = names;
    }

    String path() {
        return "spec.when." + property;
    }

    String expected() {
        return "must be *, or values, ranges and steps from " + least + " to " + most;
    }

    String in(Schedule.When when) {
        return switch (this) {
            case MINUTE -> when.minute();
            case HOUR -> when.hour();
            case DAY_OF_MONTH -> when.dayOfMonth();
            case MONTH -> when.month();
            case DAY_OF_WEEK -> when.dayOfWeek();
        };
    }

    boolean accepts(String text) {
        return Stream.of(text.split(",", -1))
                .map(PART::matcher)
                .allMatch(part -> part.matches()
                        && (part.group(1) == null
                                || isRange(part.group(1), requireNonNullElse(part.group(2), part.group(1)))));
    }

    private boolean isRange(String from, String to) {
        return least <= number(from) && number(from) <= number(to) && number(to) <= most;
    }

    private int number(String value) {
        int named = List.of(names.split(" ", -1)).indexOf(value.toLowerCase(Locale.ROOT));
        return value.matches("\\d{1,6}") ? Integer.parseInt(value) : named < 0 ? -1 : least + named;
    }
}
