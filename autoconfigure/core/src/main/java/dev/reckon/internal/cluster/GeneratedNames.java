package dev.reckon.internal.cluster;

import java.util.concurrent.ThreadLocalRandom;

/** Names as the server makes them from a {@code generateName}, with its alphabet and lengths. */
final class GeneratedNames {
    private static final String ALPHABET = "bcdfghjklmnpqrstvwxz2456789";
    private static final int LONGEST_PREFIX = 58;

    private GeneratedNames() {}

    static String from(String prefix) {
        StringBuilder name = new StringBuilder(prefix.substring(0, Math.min(prefix.length(), LONGEST_PREFIX)));
        for (int i = 0; i < 5; i++) {
            name.append(ALPHABET.charAt(ThreadLocalRandom.current().nextInt(ALPHABET.length())));
        }
        return name.toString();
    }
}
