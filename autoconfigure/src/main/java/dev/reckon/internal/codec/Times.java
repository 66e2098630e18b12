package dev.reckon.internal.codec;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/**
 * Writes times in whole seconds and UTC, as Kubernetes writes nearly all of them. The general formatter is many times
 * dearer.
 */
public final class Times {
    private static final String SHAPE = "0000-00-00T00:00:00Z";

    private Times() {}

    /** Returns a time with its fraction dropped. */
    public static String inSeconds(Instant time) {
        LocalDateTime utc = LocalDateTime.ofEpochSecond(time.getEpochSecond(), 0, ZoneOffset.UTC);
        if (utc.getYear() < 0 || utc.getYear() > 9999) {
            return time.truncatedTo(ChronoUnit.SECONDS).toString();
        }
        char[] text = SHAPE.toCharArray();
        put(text, 0, utc.getYear() / 100);
        put(text, 2, utc.getYear() % 100);
        put(text, 5, utc.getMonthValue());
        put(text, 8, utc.getDayOfMonth());
        put(text, 11, utc.getHour());
        put(text, 14, utc.getMinute());
        put(text, 17, utc.getSecond());
        return new String(text);
    }

    private static void put(char[] text, int at, int value) {
        text[at] = (char) ('0' + value / 10);
        text[at + 1] = (char) ('0' + value % 10);
    }
}
