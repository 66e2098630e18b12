package dev.reckon.manifests;

import io.kubernetes.client.custom.Quantity;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import org.springframework.core.ResolvableType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What Kubernetes' own schemas say of its types, and their Java models do not. */
final class OfficialModels {
    private static final Map<String, List<String>> LIST_KEYS = Map.ofEntries(
            Map.entry("V1Container", List.of("name")),
            Map.entry("V1EphemeralContainer", List.of("name")),
            Map.entry("V1EnvVar", List.of("name")),
            Map.entry("V1Volume", List.of("name")),
            Map.entry("V1VolumeMount", List.of("mountPath")),
            Map.entry("V1VolumeDevice", List.of("devicePath")),
            Map.entry("V1ContainerPort", List.of("containerPort", "protocol")),
            Map.entry("V1ServicePort", List.of("port", "protocol")),
            Map.entry("V1HostAlias", List.of("ip")),
            Map.entry("V1LocalObjectReference", List.of("name")),
            Map.entry("V1PodSchedulingGate", List.of("name")),
            Map.entry("V1PodResourceClaim", List.of("name")),
            Map.entry("V1TopologySpreadConstraint", List.of("topologyKey", "whenUnsatisfiable")));

    private OfficialModels() {}

    static void onField(ObjectNode schema, Field field) {
        if (!field.getDeclaringClass().getPackageName().equals("io.kubernetes.client.openapi.models")) {
            return;
        }
        ResolvableType type = ResolvableType.forField(field);
        List<String> keys =
                LIST_KEYS.get(type.asCollection().getGeneric(0).toClass().getSimpleName());
        if (keys != null) {
            keys.forEach(schema.put(Hints.LIST_TYPE, "map").putArray(Hints.LIST_KEYS)::add);
            schema.put(Hints.OFFICIAL, true);
        } else if (type.toClass() == Quantity.class
                || type.asMap().getGeneric(1).toClass() == Quantity.class) {
            schema.put(Hints.OFFICIAL, true);
        }
    }

    /** Finishes the schema of a field that {@link #onField} has marked. */
    static void finish(ObjectNode schema) {
        JsonNode items = schema.path("items");
        for (JsonNode key : schema.path(Hints.LIST_KEYS)) {
            // A key needs a value, and these are the server's own defaults.
            if (items.path("required").valueStream().noneMatch(key::equals)) {
                ((ObjectNode) items.path("properties").path(key.asString()))
                        .put("default", key.asString().equals("protocol") ? "TCP" : "");
            }
        }
        ObjectNode quantity = schema.get("additionalProperties") instanceof ObjectNode values ? values : schema;
        if (quantity.remove(Leaves.INT_OR_STRING) != null) {
            // No type takes both 0.5 and a text. So it has none, and limits that no list, object or boolean meets.
            quantity.put(Leaves.FREE_FORM, true)
                    .put("minItems", 1)
                    .put("maxItems", 0)
                    .put("minProperties", 1)
                    .put("maxProperties", 0)
                    .putObject("not")
                    .putArray("enum")
                    .add(true)
                    .add(false);
        }
    }
}
