package dev.reckon.testkit;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps the status of PodDisruptionBudgets, without which the API server refuses every eviction under them. */
final class Budgets {
    // The server notes an eviction before it deletes the Pod. After this time, that deletion is taken to have failed.
    private static final Duration PENDING = Duration.ofSeconds(3);

    private Budgets() {}

    static void tend(Kube kube) {
        for (Json budget : kube.list("poddisruptionbudgets")) {
            // A test that writes the status itself is left to it.
            if (budget.list("metadata.managedFields").stream()
                    .noneMatch(entry -> entry.has("fieldsV1['f:status']['f:observedGeneration']")
                            && !entry.text("manager").equals(WorkloadSimulator.MANAGER))) {
                tend(kube.in(budget.text("metadata.namespace")), budget);
            }
        }
    }

    private static void tend(Kube kube, Json budget) {
        List<Json> pods = kube.list("pods", selector(budget.at("spec.selector")));
        Map<String, @Nullable String> disrupted = new HashMap<>();
        budget.map("status.disruptedPods")
                .forEach((name, at) -> disrupted.put(
                        name,
                        Instant.parse(at).plus(PENDING).isAfter(Instant.now())
                                        && pods.stream()
                                                .anyMatch(pod -> pod.name().equals(name) && isHealthy(pod))
                                ? at
                                : null));
        long healthy = pods.stream()
                .filter(pod -> isHealthy(pod) && disrupted.get(pod.name()) == null)
                .count();
        long desired = budget.has("spec.maxUnavailable")
                ? Math.max(0, pods.size() - share(budget.text("spec.maxUnavailable"), pods.size()))
                : share(budget.text("spec.minAvailable"), pods.size());
        Map<String, Object> status = new HashMap<>(Map.of(
                "observedGeneration",
                budget.number("metadata.generation"),
                "expectedPods",
                (long) pods.size(),
                "currentHealthy",
                healthy,
                "desiredHealthy",
                desired,
                "disruptionsAllowed",
                Math.max(0, healthy - desired)));
        if (disrupted.containsValue(null)
                || status.entrySet().stream()
                        .anyMatch(field -> !field.getValue().equals(budget.number("status." + field.getKey())))) {
            status.put("disruptedPods", disrupted);
            kube.patchStatus(
                    "poddisruptionbudgets",
                    budget.name(),
                    Json.of(Map.of("metadata", Map.of("resourceVersion", budget.resourceVersion()), "status", status))
                            .toJson());
        }
    }

    private static boolean isHealthy(Json pod) {
        return !pod.has("metadata.deletionTimestamp")
                && pod.condition("Ready").text("status").equals("True");
    }

    private static long share(String amount, int pods) {
        return amount.endsWith("%")
                ? (Long.parseLong(amount.replace("%", "")) * pods + 99) / 100
                : amount.isEmpty() ? 0 : Long.parseLong(amount);
    }

    private static String selector(Json selector) {
        List<String> terms = new ArrayList<>();
        selector.map("matchLabels").forEach((key, value) -> terms.add(key + "=" + value));
        for (Json term : selector.list("matchExpressions")) {
            String values = term.list("values").stream()
                    .map(value -> value.text(""))
                    .collect(Collectors.joining(",", " (", ")"));
            terms.add(
                    switch (term.text("operator")) {
                        case "In" -> term.text("key") + " in" + values;
                        case "NotIn" -> term.text("key") + " notin" + values;
                        case "Exists" -> term.text("key");
                        default -> "!" + term.text("key");
                    });
        }
        return String.join(",", terms);
    }
}
