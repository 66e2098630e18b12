package dev.reckon.benchmark.runner;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What to run.
 *
 * @param home the benchmark's folder in the checkout
 * @param pages the size of the Page workload; the sizes of all others are multiples of it
 */
record Options(
        Path home, List<String> scenarios, List<Contender> contenders, int runs, int pages, List<String> jvmFlags) {
    private static final List<String> SCENARIOS = List.of(
            "pages",
            "database",
            "large",
            "pool",
            "secrets",
            "churn",
            "edits",
            "names",
            "namespaces",
            "relist",
            "search",
            "quota",
            "flood",
            "routes",
            "clusters",
            "most");
    private static final Map<String, String> DEFAULTS = Map.of(
            "scenario",
            "pages",
            "contenders",
            "bare,official,josdk,reckon",
            "runs",
            "3",
            "pages",
            "2000",
            "jvmFlags",
            "");

    static Options parse(Path home, List<String> arguments) {
        Map<String, String> values = new HashMap<>(DEFAULTS);
        for (String argument : arguments) {
            String[] option = argument.replaceFirst("^-D", "").split("=", 2);
            if (option.length != 2 || !DEFAULTS.containsKey(option[0])) {
                throw new IllegalArgumentException(argument + " is no option. Use -Dname=value with one of "
                        + new TreeSet<>(DEFAULTS.keySet()) + ".");
            } else if (!option[1].isBlank()) {
                values.put(option[0], option[1].strip());
            }
        }
        List<String> contenders =
                Arrays.stream(Contender.values()).map(Contender::id).toList();
        return new Options(
                home,
                choice(values, "scenario", SCENARIOS),
                choice(values, "contenders", contenders).stream()
                        .map(id -> Contender.valueOf(id.toUpperCase(Locale.ROOT).replace('-', '_')))
                        .toList(),
                count(values, "runs"),
                count(values, "pages"),
                Arrays.stream(values.getOrDefault("jvmFlags", "").split("\\s+"))
                        .filter(flag -> !flag.isEmpty())
                        .toList());
    }

    Options withJvmFlag(String flag) {
        return new Options(
                home,
                scenarios,
                contenders,
                runs,
                pages,
                Stream.concat(jvmFlags.stream(), Stream.of(flag)).toList());
    }

    /** Returns what runs in the scenarios that measure memory by the number of Pages. */
    Contender reckon() {
        return contenders.contains(Contender.RECKON_SHIPPED) ? Contender.RECKON_SHIPPED : Contender.RECKON;
    }

    /** Where logs, heap histograms and the tables go. It is also the contenders' working directory. */
    Path results() {
        return home.resolve("target/results");
    }

    private static List<String> choice(Map<String, String> values, String name, List<String> known) {
        List<String> chosen =
                new ArrayList<>(List.of(values.getOrDefault(name, "").split(",")));
        if (chosen.equals(List.of("all"))) {
            return known;
        } else if (chosen.isEmpty() || !known.containsAll(chosen)) {
            throw new IllegalArgumentException("-D" + name + "=" + values.get(name)
                    + " is unknown. Use all, or some of " + String.join(",", known) + ".");
        }
        return known.stream().filter(chosen::contains).toList();
    }

    private static int count(Map<String, String> values, String name) {
        String value = values.getOrDefault(name, "");
        if (!value.matches("[1-9][0-9]{0,5}")) {
            throw new IllegalArgumentException("-D" + name + "=" + value + " is no count. Use 1 to 999999.");
        }
        return Integer.parseInt(value);
    }
}
