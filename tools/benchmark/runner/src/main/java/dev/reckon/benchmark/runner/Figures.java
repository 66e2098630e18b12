package dev.reckon.benchmark.runner;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Named measurements, with one value for each run. */
final class Figures {
    private final Map<String, List<Double>> values = new HashMap<>();

    void add(String name, double value) {
        values.computeIfAbsent(name, first -> new ArrayList<>()).add(value);
    }

    /** Returns NaN for what was not measured. */
    double median(String name) {
        List<Double> sorted =
                values.getOrDefault(name, List.of()).stream().sorted().toList();
        int size = sorted.size();
        return size == 0 ? Double.NaN : (sorted.get((size - 1) / 2) + sorted.get(size / 2)) / 2;
    }

    /** The median, and the range where the runs differ. */
    String text(String name, int decimals, String unit) {
        List<Double> all = values.get(name);
        if (all == null) {
            return "";
        }
        String least = number(Collections.min(all), decimals);
        String most = number(Collections.max(all), decimals);
        return (number(median(name), decimals) + " " + unit).strip()
                + (least.equals(most) ? "" : " (" + least + " to " + most + ")");
    }

    static String number(double value, int decimals) {
        return String.format(Locale.ROOT, "%,." + decimals + "f", value);
    }
}
