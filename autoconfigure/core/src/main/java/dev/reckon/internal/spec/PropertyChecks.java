package dev.reckon.internal.spec;

import java.time.Duration;

/** Checks the values of properties, each of which is named without its prefix {@code reckon.}. */
public final class PropertyChecks {
    private PropertyChecks() {}

    public static Duration time(String property, Duration value, Duration most) {
        check(
                value.compareTo(Duration.ofMillis(1)) >= 0 && value.compareTo(most) <= 0,
                property,
                "is " + value,
                "Set it between 1ms and " + most.toDays() + "d.");
        return value;
    }

    public static int count(String property, int value, int most) {
        check(value >= 1 && value <= most, property, "is " + value, "Set it between 1 and " + most + ".");
        return value;
    }

    public static void check(boolean holds, String property, String problem, String cure) {
        if (!holds) {
            throw new InvalidSetupException("The property reckon." + property + " " + problem + ".", cure);
        }
    }
}
