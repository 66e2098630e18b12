package dev.reckon.internal.codec;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations in ISO's form, {@code PT5M}, and in Go's, {@code 5m}, which Kubernetes uses. */
final class Durations {
    private static final Pattern PART = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)(ns|us|µs|μs|ms|s|m|h)");

    private Durations() {}

    static Duration parse(String text) {
        String unsigned = text.replaceFirst("^[+-]", "");
        if (unsigned.startsWith("P") || unsigned.startsWith("p")) {
            return Duration.parse(text);
        } else if (unsigned.equals("0")) {
            return Duration.ZERO;
        }
        BigDecimal nanos = BigDecimal.ZERO;
        Matcher part = PART.matcher(unsigned);
        int at = 0;
        do {
            if (!part.region(at, unsigned.length()).lookingAt()) {
                throw new IllegalArgumentException("not a duration");
            }
            nanos = nanos.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(nanosOf(part.group(2)))));
            at = part.end();
        } while (at < unsigned.length());
        Duration duration = Duration.ofNanos(nanos.toBigInteger().longValueExact());
        return text.startsWith("-") ? duration.negated() : duration;
    }

    /** Returns encoded durations in Go's form, also within lists and maps. */
    static JsonElement inGoForm(JsonElement encoded) {
        if (encoded instanceof JsonObject map) {
            map.entrySet().forEach(member -> member.setValue(inGoForm(member.getValue())));
        } else if (encoded instanceof JsonArray list) {
            list.asList().replaceAll(Durations::inGoForm);
        } else if (encoded instanceof JsonPrimitive text && text.getAsString().startsWith("PT")) {
            return new JsonPrimitive(format(Duration.parse(text.getAsString())));
        }
        return encoded;
    }

    /** Exactly as Go prints it, so that a Go program which stores it again changes nothing. */
    static String format(Duration duration) {
        if (duration.isNegative()) {
            return "-" + format(duration.negated());
        }
        int nanos = duration.toNanosPart();
        if (duration.toSeconds() == 0 && nanos > 0) {
            return nanos < 1000
                    ? nanos + "ns"
                    : nanos < 1_000_000 ? decimal(nanos, 3) + "µs" : decimal(nanos, 6) + "ms";
        }
        return (duration.toHours() > 0 ? duration.toHours() + "h" : "")
                + (duration.toMinutes() > 0 ? duration.toMinutesPart() + "m" : "")
                + decimal(duration.toSecondsPart() * 1_000_000_000L + nanos, 9) + "s";
    }

    private static String decimal(long value, int scale) {
        return BigDecimal.valueOf(value, scale).stripTrailingZeros().toPlainString();
    }

    private static long nanosOf(String unit) {
        return switch (unit) {
            case "h" -> 3_600_000_000_000L;
            case "m" -> 60_000_000_000L;
            case "s" -> 1_000_000_000;
            case "ms" -> 1_000_000;
            case "ns" -> 1;
            default -> 1000;
        };
    }
}
