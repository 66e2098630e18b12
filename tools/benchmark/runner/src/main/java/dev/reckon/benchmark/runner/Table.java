package dev.reckon.benchmark.runner;

import java.util.ArrayList;
import java.util.List;

/** A Markdown table. */
final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    Table(List<String> headings) {
        rows.add(headings);
        rows.add(headings.stream().map(heading -> "---").toList());
    }

    void add(List<String> cells) {
        rows.add(cells);
    }

    String markdown() {
        StringBuilder text = new StringBuilder();
        rows.forEach(row -> text.append("| ").append(String.join(" | ", row)).append(" |\n"));
        return text.toString();
    }

    /** Judges a figure against the most that it may be; empty if it was not measured. */
    static String verdict(double value, double limit) {
        return Double.isNaN(value) ? "" : value <= limit ? "met" : "**missed**";
    }

    static String ratio(double value, double base, double limit) {
        if (Double.isNaN(value) || Double.isNaN(base)) {
            return "";
        }
        // Figures that are net of an idle start can drown in its noise.
        return value <= 0 || base <= 0
                ? "too few Pages to tell"
                : Figures.number(value / base, 2) + " ×, " + verdict(value / base, limit);
    }
}
