package dev.reckon.internal.model;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.TerminalException;
import dev.reckon.internal.codec.Trees;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The Pod template inside a workload. */
public final class PodTemplates {
    /** The keys by which Kubernetes itself merges the lists of a Pod. */
    public static final Map<String, List<String>> KEYS = Map.ofEntries(
            Map.entry("containers", List.of("name")),
            Map.entry("initContainers", List.of("name")),
            Map.entry("ephemeralContainers", List.of("name")),
            Map.entry("env", List.of("name")),
            Map.entry("volumes", List.of("name")),
            Map.entry("imagePullSecrets", List.of("name")),
            Map.entry("resourceClaims", List.of("name")),
            Map.entry("claims", List.of("name")),
            Map.entry("schedulingGates", List.of("name")),
            Map.entry("volumeMounts", List.of("mountPath")),
            Map.entry("volumeDevices", List.of("devicePath")),
            Map.entry("ports", List.of("containerPort", "protocol")),
            Map.entry("hostAliases", List.of("ip")),
            Map.entry("topologySpreadConstraints", List.of("topologyKey", "whenUnsatisfiable")));

    // The server also wants the names in these to be unique, so an element with a known name moves that one.
    private static final Set<String> UNIQUE_NAMES = Set.of("ports", "volumeDevices");
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\(([^)]+)\\)");
    // An element of these has one of several sources, so merging two could give it both.
    private static final Set<String> REPLACED_WHOLE = Set.of("env", "volumes", "resourceClaims");
    private static final Set<String> HANDLERS = Set.of("exec", "httpGet", "tcpSocket", "grpc", "sleep");

    private PodTemplates() {}

    /** Returns the live template of a workload, and throws if it has none. */
    public static JsonObject in(JsonObject workload) {
        if (specOf(workload).get("template") instanceof JsonObject template) {
            return template;
        }
        throw new TerminalException(
                "The workload has no Pod template. Give one with a spec.template, such as a Deployment.");
    }

    public static void merge(JsonObject workload, JsonObject overlay) {
        JsonObject template = in(workload);
        Trees.object(overlay, "metadata").keySet().retainAll(Set.of("labels", "annotations"));
        Trees.object(overlay, "metadata", "labels")
                .keySet()
                .removeAll(Trees.object(specOf(workload), "selector", "matchLabels")
                        .keySet());
        mergeObjects(template, overlay);
    }

    private static JsonObject specOf(JsonObject workload) {
        JsonObject spec = Trees.object(workload, "spec");
        return spec.has("jobTemplate") ? Trees.object(spec, "jobTemplate", "spec") : spec;
    }

    private static void mergeObjects(JsonObject base, JsonObject overlay) {
        if (HANDLERS.stream().anyMatch(handler -> overlay.get(handler) instanceof JsonObject)) {
            base.keySet().removeIf(key -> HANDLERS.contains(key) && !overlay.has(key));
        }
        overlay.asMap().forEach((key, value) -> {
            if (value instanceof JsonObject object && base.get(key) instanceof JsonObject existing) {
                mergeObjects(existing, object);
            } else if (value instanceof JsonArray list
                    && base.get(key) instanceof JsonArray existing
                    && KEYS.containsKey(key)) {
                List<JsonElement> own = List.copyOf(existing.asList());
                list.forEach(element -> mergeElement(existing, key, Trees.object(element)));
                if (key.equals("env")) {
                    base.add(key, inOrderOfUse(existing, List.of(own, list.asList())));
                }
            } else {
                base.add(key, value);
            }
        });
    }

    private static void mergeElement(JsonArray base, String list, JsonObject element) {
        List<String> keys = requireNonNull(KEYS.get(list));
        Predicate<JsonElement> sameKey = other -> keys.stream()
                .allMatch(key -> keyOf(other, key).equals(keyOf(element, key))
                        || (key.equals("whenUnsatisfiable") && !element.has(key)));
        Predicate<JsonElement> sameName = other -> UNIQUE_NAMES.contains(list)
                && element.has("name")
                && keyOf(other, "name").equals(keyOf(element, "name"));
        if (!element.has(keys.get(0))) {
            throw new TerminalException(
                    "An entry of " + list + " in the template has no " + keys.get(0) + ". Give it one.");
        }
        int at = IntStream.range(0, base.size())
                .filter(i -> sameName.or(sameKey).test(base.get(i)))
                .findFirst()
                .orElse(-1);
        if (at < 0) {
            base.add(element);
            return;
        } else if (REPLACED_WHOLE.contains(list)) {
            base.set(at, element);
        } else {
            mergeObjects(Trees.object(base.get(at)), element);
        }
        // It may have had the name of one element and the key of another.
        base.asList()
                .subList(at + 1, base.size())
                .removeIf(other ->
                        UNIQUE_NAMES.contains(list) && sameName.or(sameKey).test(other));
    }

    private static String keyOf(JsonElement element, String key) {
        return key.equals("protocol") && Trees.text(element, key).isEmpty() ? "TCP" : Trees.text(element, key);
    }

    /**
     * Moves each variable behind those that it uses, because {@code $(NAME)} sees only earlier ones. Nothing else
     * moves, so a list that works already stays as it is, and its Pods do not restart.
     *
     * @param sources the lists that it was merged from. A variable that uses a later one of its own list is left so.
     */
    private static JsonArray inOrderOfUse(JsonArray variables, List<List<JsonElement>> sources) {
        JsonArray ordered = new JsonArray();
        Set<JsonElement> visited = Collections.newSetFromMap(new IdentityHashMap<>());
        variables.forEach(variable -> addAfterItsInputs(variable, variables, sources, visited, ordered));
        return ordered;
    }

    private static void addAfterItsInputs(
            JsonElement variable,
            JsonArray all,
            List<List<JsonElement>> sources,
            Set<JsonElement> visited,
            JsonArray ordered) {
        if (!visited.add(variable)) {
            return;
        }
        REFERENCE
                .matcher(Trees.text(variable, "value"))
                .results()
                .map(use -> use.group(1))
                .filter(Objects::nonNull)
                .filter(name -> sources.stream()
                        .noneMatch(source ->
                                source.contains(variable) && indexOf(name, source) > source.indexOf(variable)))
                .map(name -> indexOf(name, all.asList()))
                .filter(at -> at >= 0)
                .forEach(at -> addAfterItsInputs(all.get(at), all, sources, visited, ordered));
        ordered.add(variable);
    }

    private static int indexOf(String name, List<JsonElement> variables) {
        return variables.stream()
                .map(variable -> Trees.text(variable, "name"))
                .toList()
                .indexOf(name);
    }
}
