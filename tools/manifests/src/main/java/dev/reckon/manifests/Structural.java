package dev.reckon.manifests;

import java.util.List;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Rewrites a JSON Schema in the dialect of CRDs: one plain node for each value, and Kubernetes' own keywords. */
final class Structural {
    private static final Set<String> SCALARS = Set.of("string", "integer", "number", "boolean");

    private final Class<?> resource;

    Structural(Class<?> resource) {
        this.resource = resource;
    }

    static boolean isScalar(JsonNode schema) {
        return SCALARS.contains(type(schema)) || schema.has(Leaves.INT_OR_STRING);
    }

    ObjectNode convert(String path, JsonNode generated) {
        ObjectNode schema = Trees.object();
        merge(schema, generated);
        exclusive(schema, "exclusiveMinimum", "minimum", 1);
        exclusive(schema, "exclusiveMaximum", "maximum", -1);
        if (schema.get("properties") instanceof ObjectNode properties) {
            for (String name : List.copyOf(properties.propertyNames())) {
                properties.set(name, convert(path + "." + name, properties.get(name)));
            }
            if (schema.get("required") instanceof ArrayNode required
                    && required.removeIf(
                                    name -> properties.path(name.asString()).has("default"))
                            .isEmpty()) {
                schema.remove("required");
            }
        }
        if (type(schema).equals("array")) {
            schema.set("items", convert(path + "[]", schema.path("items")));
        } else if (schema.has("additionalProperties")) {
            schema.set("additionalProperties", convert(path + "[]", schema.get("additionalProperties")));
        } else if (!schema.has("type") && !schema.has(Leaves.INT_OR_STRING)) {
            schema.put(Leaves.FREE_FORM, true);
        }
        if (schema.remove(Hints.OFFICIAL) != null) {
            OfficialModels.finish(schema);
        }
        enumKeys(path, schema);
        if (schema.remove(Hints.PARTIAL) != null) {
            requireNothing(schema);
        }
        listType(path, schema);
        JsonNode text = schema.remove(Hints.DEFAULT_TEXT);
        if (text != null) {
            schema.set("default", defaultValue(path, schema, text));
        }
        return schema;
    }

    /** Inside a list or map, a rule's estimated cost is beyond the server's budget. There each key is a property. */
    private static void enumKeys(String path, ObjectNode schema) {
        JsonNode keys = schema.remove(Hints.ENUM_KEYS);
        if (keys != null && path.contains("[]")) {
            JsonNode values = schema.remove("additionalProperties");
            keys.forEach(key -> schema.withObjectProperty("properties").set(key.asString(), values.deepCopy()));
        } else if (keys != null) {
            Hints.addRule(schema, "self.all(key, key in " + keys + ")", "keys must be among " + keys);
        }
    }

    private static void requireNothing(JsonNode schema) {
        ((ObjectNode) schema).remove("required");
        schema.path("properties").forEach(Structural::requireNothing);
    }

    /** The library gives a type's keywords and then its field's as parts of an allOf, which a CRD may not have. */
    private static void merge(ObjectNode target, JsonNode source) {
        source.path("allOf").forEach(part -> merge(target, part));
        for (var keyword : source.properties()) {
            String name = keyword.getKey();
            JsonNode value = keyword.getValue();
            if (name.equals(Hints.RULES)) {
                ArrayNode rules = target.withArrayProperty(name);
                value.valueStream()
                        .filter(rule -> rules.valueStream().noneMatch(rule::equals))
                        .forEach(rules::add);
            } else if (name.equals("additionalProperties")
                    && value.isObject()
                    && target.get(name) instanceof ObjectNode values) {
                target.putObject(name).putArray("allOf").add(values).add(value.deepCopy());
            } else if (!name.equals("allOf")) {
                target.set(name, value.deepCopy());
            }
        }
    }

    /** In OpenAPI 3.0, exclusiveness is a flag on the one bound, so the tighter of the two stays. */
    private static void exclusive(ObjectNode schema, String flag, String bound, int tighter) {
        JsonNode limit = schema.remove(flag);
        if (limit != null
                && (!schema.has(bound)
                        || limit.decimalValue().compareTo(schema.get(bound).decimalValue()) * tighter >= 0)) {
            schema.put(flag, true).set(bound, limit);
        }
    }

    private void listType(String path, ObjectNode schema) {
        JsonNode items = schema.path("items");
        if (schema.remove(Hints.IS_SET) != null && !schema.has(Hints.LIST_TYPE) && isScalar(items)) {
            schema.put(Hints.LIST_TYPE, "set");
        }
        if (schema.has(Hints.LIST_KEYS) && schema.get(Hints.LIST_KEYS).isEmpty()) {
            throw error(path, "has @ListKeys with no key. Name one.");
        }
        for (JsonNode key : schema.path(Hints.LIST_KEYS)) {
            JsonNode field = items.path("properties").path(key.asString());
            boolean required = items.path("required").valueStream().anyMatch(key::equals);
            if (!isScalar(field) || !(required || field.has("default"))) {
                throw error(
                        path,
                        "has the list key " + key + ". Make it a list of records in which that is a single"
                                + " value with @NotNull or @Default.");
            }
        }
    }

    private JsonNode defaultValue(String path, ObjectNode schema, JsonNode text) {
        boolean either = schema.has(Leaves.INT_OR_STRING);
        boolean literal =
                type(schema).equals("string") || (either && !text.asString().matches("-?[0-9]{1,9}"));
        try {
            JsonNode value = literal ? text : Trees.JSON.readTree(text.asString());
            if (fits(schema, value)) {
                return value;
            }
        } catch (JacksonException e) {
            throw error(path, "has the @Default " + text + ", which is not JSON. Write it as JSON.");
        }
        String allowed =
                schema.has("enum") ? "one of " + schema.get("enum") : "a value of the field's type, within its limits";
        throw error(path, "has the @Default " + text + ", which it cannot hold. Give it " + allowed + ".");
    }

    /** Catches the common slips at build time. The server checks the rest when the CRD is installed. */
    private static boolean fits(ObjectNode schema, JsonNode value) {
        if (schema.has("enum")) {
            return schema.get("enum").valueStream().anyMatch(value::equals);
        } else if (value.isNumber()
                && (value.asDouble() < schema.path("minimum").asDouble(Double.NEGATIVE_INFINITY)
                        || value.asDouble() > schema.path("maximum").asDouble(Double.POSITIVE_INFINITY))) {
            return false;
        }
        return switch (type(schema)) {
            case "integer" -> value.isIntegralNumber();
            case "number" -> value.isNumber();
            case "boolean" -> value.isBoolean();
            case "array" -> value.isArray();
            case "object" -> value.isObject();
            default -> !value.isNull() && !value.isMissingNode();
        };
    }

    private static String type(JsonNode schema) {
        return schema.path("type").asString("");
    }

    private ManifestException error(String path, String problem) {
        return new ManifestException("Field " + path + " of " + resource.getName() + " " + problem);
    }
}
