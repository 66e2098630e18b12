package dev.reckon.manifests;

import dev.reckon.internal.spec.WebhookSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Compares the versions of a kind that no converter stands between. The server only relabels such objects, and prunes.
 */
final class VersionCheck {
    private VersionCheck() {}

    /** Returns warnings, and throws where data would be lost. */
    static List<String> of(Map<String, ObjectNode> crds, List<WebhookSpec> hooks) {
        List<String> warnings = new ArrayList<>();
        crds.forEach((name, crd) -> {
            Set<String> converted = hooks.stream()
                    .filter(hook -> hook.role() == WebhookSpec.Role.CONVERT
                            && hook.resource().equals(name))
                    .map(hook -> hook.kind().version())
                    .collect(Collectors.toSet());
            List<JsonNode> plain = crd.at("/spec/versions")
                    .valueStream()
                    .filter(version -> !converted.contains(version.path("name").asString()))
                    .toList();
            for (JsonNode other : plain.stream().skip(1).toList()) {
                String pair = "The versions " + plain.get(0).path("name").asString() + " and "
                        + other.path("name").asString() + " of " + name;
                Map<String, JsonNode> first = fields(plain.get(0).at("/schema/openAPIV3Schema"), "", new TreeMap<>());
                Map<String, JsonNode> second = fields(other.at("/schema/openAPIV3Schema"), "", new TreeMap<>());
                for (String path : new TreeSet<>(Stream.concat(first.keySet().stream(), second.keySet().stream())
                        .toList())) {
                    if (!first.containsKey(path)
                            || !second.containsKey(path)
                            || !shape(first.get(path)).equals(shape(second.get(path)))) {
                        throw new ManifestException(
                                pair + " differ in " + path.replaceFirst("^\\.", "")
                                        + ", which a write through the other would lose. Add a Converter bean, or give them the same fields.");
                    } else if (!first.get(path).equals(second.get(path))) {
                        warnings.add(pair + " have different limits or defaults for " + path.replaceFirst("^\\.", "")
                                + ", and no Converter. An object may be valid in only one.");
                    }
                }
            }
        });
        return warnings;
    }

    private static String shape(JsonNode field) {
        return field.path("type").asString("") + field.has(Leaves.FREE_FORM);
    }

    private static Map<String, JsonNode> fields(JsonNode schema, String path, Map<String, JsonNode> into) {
        into.put(
                path,
                ((ObjectNode) schema.deepCopy())
                        .without(List.of("properties", "items", "additionalProperties", "description")));
        schema.path("properties")
                .properties()
                .forEach(field -> fields(field.getValue(), path + "." + field.getKey(), into));
        Stream.of("items", "additionalProperties")
                .filter(schema::has)
                .forEach(key -> fields(schema.get(key), path + "[]", into));
        return into;
    }
}
