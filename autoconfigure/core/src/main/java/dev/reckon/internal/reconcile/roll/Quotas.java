package dev.reckon.internal.reconcile.roll;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.StoredObject;
import io.kubernetes.client.custom.Quantity;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out whether a Pod that a quota refuses would fit in the place of another. */
public final class Quotas {
    // The server gives the figures only in its text.
    private static final Pattern EXCEEDED =
            Pattern.compile("exceeded quota: \\S+, requested: (\\S+), used: (\\S+), limited: (\\S+)");

    private Quotas() {}

    /** Returns whether a refusal is that of a quota which has room once a Pod is gone. */
    public static boolean fitsInPlaceOf(StoredObject old, String refusal) {
        Matcher figures = EXCEEDED.matcher(refusal);
        if (!figures.find()) {
            return false;
        }
        Map<String, BigDecimal> used = amounts(figures.group(2));
        Map<String, BigDecimal> limited = amounts(figures.group(3));
        return amounts(figures.group(1)).entrySet().stream().allMatch(asked -> {
            BigDecimal others = used.getOrDefault(asked.getKey(), BigDecimal.ZERO);
            BigDecimal freed = usage(old.tree("spec"), asked.getKey());
            // A quota that counts less than the old Pod takes has a scope which leaves that Pod out.
            others = freed.compareTo(others) > 0 ? others : others.subtract(freed);
            return others.add(asked.getValue()).compareTo(limited.getOrDefault(asked.getKey(), BigDecimal.ZERO)) <= 0;
        });
    }

    /**
     * Returns which quota has no room for a Pod's spec even once another Pod is gone, or null if all have. One with a
     * scope may not apply, and is left to the server.
     */
    public static @Nullable String exceeded(List<StoredObject> quotas, StoredObject old, JsonObject spec) {
        for (StoredObject quota : quotas) {
            if (quota.tree("spec").has("scopes") || quota.tree("spec").has("scopeSelector")) {
                continue;
            }
            JsonObject status = quota.tree("status");
            for (String resource : Trees.object(status, "hard").keySet()) {
                BigDecimal asked = usage(spec, resource);
                BigDecimal others =
                        amount(Trees.text(status, "used", resource)).subtract(usage(old.tree("spec"), resource));
                String limit = Trees.text(status, "hard", resource);
                if (asked.signum() > 0 && others.add(asked).compareTo(amount(limit)) > 0) {
                    return "exceeded quota: " + quota.ref().name() + ", which limits " + resource + " to " + limit;
                }
            }
        }
        return null;
    }

    private static Map<String, BigDecimal> amounts(String list) {
        return Stream.of(list.split(",", -1))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> amount(pair[1])));
    }

    /** A sidecar runs beside the containers, and any other init container before them. */
    private static BigDecimal usage(JsonObject spec, String resource) {
        if (resource.equals("pods") || resource.equals("count/pods")) {
            return BigDecimal.ONE;
        }
        String sort = resource.startsWith("limits.") ? "limits" : "requests";
        String name = resource.replaceFirst("^(limits|requests)\\.", "");
        Function<JsonElement, BigDecimal> of = holder -> amount(Trees.text(holder, "resources", sort, name));
        BigDecimal running = BigDecimal.ZERO;
        BigDecimal starting = BigDecimal.ZERO;
        for (JsonElement container : Trees.array(spec, "initContainers")) {
            starting = starting.max(running.add(of.apply(container)));
            running = Trees.text(container, "restartPolicy").equals("Always")
                    ? running.add(of.apply(container))
                    : running;
        }
        running = Trees.array(spec, "containers").asList().stream().map(of).reduce(running, BigDecimal::add);
        return running.max(starting).max(of.apply(spec)).add(amount(Trees.text(spec, "overhead", name)));
    }

    private static BigDecimal amount(String quantity) {
        return quantity.isEmpty()
                ? BigDecimal.ZERO
                : Quantity.fromString(quantity).getNumber();
    }
}
