package dev.reckon.internal.model;

/** Orders resource versions. They are comparable only within one kind, and only where they are numbers. */
public final class Versions {
    private Versions() {}

    public static boolean isNumeric(String version) {
        for (int i = 0; i < version.length(); i++) {
            if (version.charAt(i) < '0' || version.charAt(i) > '9') {
                return false;
            }
        }
        return !version.isEmpty();
    }

    /** Compares by length and then by text, since a version need not fit a long. An empty one is the oldest. */
    public static boolean isNewer(String version, String than) {
        return compare(version, than) > 0;
    }

    public static int compare(String left, String right) {
        return left.length() != right.length() ? left.length() - right.length() : left.compareTo(right);
    }
}
