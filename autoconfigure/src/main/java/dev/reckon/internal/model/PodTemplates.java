package dev.reckon.internal.model;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.TerminalException;
import dev.reckon.internal.codec.Trees;
import java.util.Map;
import java.util.Set;

/** The Pod template inside a workload. */
public final class PodTemplates {
    // The keys by which Kubernetes itself merges these lists.
    private static final Map<String, String> KEYS = Map.ofEntries(
            Map.entry("containers", "name"),
            Map.entry("initContainers", "name"),
            Map.entry("env", "name"),
            Map.entry("volumes", "name"),
            Map.entry("imagePullSecrets", "name"),
            Map.entry("resourceClaims", "name"),
            Map.entry("schedulingGates", "name"),
            Map.entry("volumeMounts", "mountPath"),
            Map.entry("volumeDevices", "devicePath"),
            Map.entry("ports", "containerPort"),
            Map.entry("hostAliases", "ip"),
            Map.entry("topologySpreadConstraints", "topologyKey"));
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
                list.forEach(element -> mergeElement(existing, key, Trees.object(element)));
            } else {
                base.add(key, value);
            }
        });
    }

    private static void mergeElement(JsonArray base, String list, JsonObject element) {
        String key = requireNonNull(KEYS.get(list));
        if (!element.has(key)) {
            throw new TerminalException("An entry of " + list + " in the template has no " + key + ". Give it one.");
        }
        for (int i = 0; i < base.size(); i++) {
            if (Trees.same(Trees.at(base.get(i), key), element.get(key))
                    && protocol(base.get(i)).equals(protocol(element))) {
                if (REPLACED_WHOLE.contains(list)) {
                    base.set(i, element);
                } else {
                    mergeObjects(Trees.object(base.get(i)), element);
                }
                return;
            }
        }
        base.add(element);
    }

    private static String protocol(JsonElement port) {
        return Trees.text(port, "protocol").isEmpty() ? "TCP" : Trees.text(port, "protocol");
    }
}
