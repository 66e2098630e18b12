package dev.reckon.testkit;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * One fault at one write. The write is told by its sort and its place among those of that sort, because names may be
 * generated, and writes of different sorts may overtake each other.
 */
record Injection(Fault fault, String sort, int occurrence) {
    /** Every fault at every one of these writes. */
    static List<Injection> allFor(List<Request> writes) {
        List<Injection> all = new ArrayList<>();
        Map<String, Integer> counts = new HashMap<>();
        for (Request write : writes) {
            int occurrence = counts.merge(sortOf(write), 1, Integer::sum);
            for (Fault fault : EnumSet.complementOf(EnumSet.of(Fault.RESTORE))) {
                if (fault != Fault.CRASH
                        || write.body().text("metadata.annotations").contains(".remembered.reckon.dev/")) {
                    all.add(new Injection(fault, sortOf(write), occurrence));
                }
            }
        }
        return all;
    }

    /**
     * Judges how many faults were reached. It throws if most of those at the usual writes were not, and returns a
     * warning if most of the others were not.
     *
     * @param usual those at the writes that both clean runs made
     */
    static Optional<String> shortfall(List<Injection> tried, List<Injection> usual, List<Injection> missed) {
        // A restore is always reached, and says nothing of the writes.
        long atWrites =
                tried.stream().filter(each -> each.fault != Fault.RESTORE).count();
        String text = "Most faults were never injected, as the writes of "
                + missed.stream().map(Injection::id).toList()
                + " did not occur again. They depend on timing, or on something that outlasts a run, such as a static field.";
        if (missed.size() == tried.size()
                || 2 * missed.stream().filter(usual::contains).count()
                        > tried.stream().filter(usual::contains).count()) {
            throw new AssertionError(text);
        }
        return 2L * missed.size() > atWrites ? Optional.of(text) : Optional.empty();
    }

    static Injection restoreAfter(int step) {
        return new Injection(Fault.RESTORE, "step", step);
    }

    static String sortOf(Request write) {
        return (write.isApply() ? "apply" : write.verb()) + ":" + write.resource()
                + (write.subresource().isEmpty() ? "" : "/" + write.subresource());
    }

    /** Such as {@code lost-reply:create:pods:2}, which needs no quotes in a shell. */
    String id() {
        return fault.name().toLowerCase(Locale.ROOT).replace('_', '-') + ":" + sort + ":" + occurrence;
    }

    enum Fault {
        RESTART("a restart after"),
        LOST_REPLY("a lost reply to"),
        CONFLICT("a 409 for"),
        LAGGING_WATCH("a watch that lags behind"),
        SERVER_ERROR("a 500 for"),
        /** Only for the writes of {@code remember}, where the call has been made and its result not stored. */
        CRASH("a crash before"),
        /** It comes after a step, not at a write. */
        RESTORE("a backup and restore after step");

        final String phrase;

        Fault(String phrase) {
            this.phrase = phrase;
        }
    }
}
