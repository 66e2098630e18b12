package dev.reckon.internal.support;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Pattern;

/** Fits text into the places that people read. */
public final class Texts {
    /** The longest message of a condition, an Event or the history. */
    public static final int MESSAGE_LIMIT = 1024;

    private static final Pattern UNPRINTABLE =
            Pattern.compile("[\\p{Cc}\\x{61c}\\x{200e}\\x{200f}\\x{202a}-\\x{202e}\\x{2066}-\\x{2069}&&[^\\r\\n\\t]]");

    private Texts() {}

    /** Also makes it {@link #printable}. */
    public static String shorten(String raw) {
        return shorten(raw, MESSAGE_LIMIT);
    }

    public static String shorten(String raw, int limit) {
        String text = printable(raw);
        if (text.length() <= limit) {
            return text;
        }
        int end = limit - 3;
        return text.substring(0, Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end) + "...";
    }

    /** Replaces the characters that change the direction of text or steer a terminal. Line ends and tabs stay. */
    public static String printable(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) < ' ' || text.charAt(at) > '~') {
                return UNPRINTABLE.matcher(text).replaceAll("\ufffd");
            }
        }
        return text;
    }

    public static String of(Duration duration) {
        return duration.toMillis() % 1000 == 0 ? duration.toSeconds() + " s" : duration.toMillis() + " ms";
    }

    public static String lower(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
