package dev.reckon.internal.support;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Fits text into the places that people read. */
public final class Texts {
    /** The longest message of a condition, an Event or the history. */
    public static final int MESSAGE_LIMIT = 1024;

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
        // Whole pages come through here, for which a regular expression is slow.
        char[] changed = null;
        for (int at = 0; at < text.length(); at++) {
            if (isUnprintable(text.charAt(at))) {
                changed = changed == null ? text.toCharArray() : changed;
                changed[at] = '\ufffd';
            }
        }
        return changed == null ? text : new String(changed);
    }

    /** Names the first few of some things, and counts the rest. */
    public static String few(List<?> things, int most) {
        return things.stream().limit(most).map(String::valueOf).collect(Collectors.joining(", "))
                + (things.size() > most ? " and " + (things.size() - most) + " more" : "");
    }

    public static String of(Duration duration) {
        return duration.toMillis() % 1000 == 0 ? duration.toSeconds() + " s" : duration.toMillis() + " ms";
    }

    public static String lower(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static boolean isUnprintable(char c) {
        return (Character.isISOControl(c) && c != '\r' && c != '\n' && c != '\t')
                || c == 0x61c
                || c == 0x200e
                || c == 0x200f
                || (c >= 0x202a && c <= 0x202e)
                || (c >= 0x2066 && c <= 0x2069);
    }
}
