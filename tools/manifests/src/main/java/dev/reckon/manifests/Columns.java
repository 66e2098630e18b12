package dev.reckon.manifests;

import java.util.Collection;
import org.springframework.util.StringUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What {@code kubectl get} shows: the marked fields, each operator's condition, and the age. */
final class Columns {
    private final Class<?> resource;
    private final ArrayNode columns = Trees.JSON.createArrayNode();

    private Columns(Class<?> resource) {
        this.resource = resource;
    }

    /** Also takes the columns' marks out of the schema. */
    static ArrayNode extract(Class<?> resource, ObjectNode schema, Collection<String> conditions) {
        Columns found = new Columns(resource);
        found.fields("", schema);
        for (String condition : conditions) {
            String path = ".status.conditions[?(@.type==\"" + condition + "\")]";
            found.add(condition, "string", path + ".status");
        }
        found.add("Age", "date", ".metadata.creationTimestamp");
        for (String condition : conditions) {
            String path = ".status.conditions[?(@.type==\"" + condition + "\")]";
            found.add(conditions.size() == 1 ? "Message" : condition + " message", "string", path + ".message")
                    .put("priority", 1);
        }
        return found.columns;
    }

    private void fields(String parent, JsonNode schema) {
        for (var property : schema.path("properties").properties()) {
            String path = parent + "." + property.getKey().replace(".", "\\.");
            ObjectNode field = (ObjectNode) property.getValue();
            JsonNode mark = field.remove(Hints.COLUMN);
            if (mark != null) {
                String name = mark.get("name").asString();
                ObjectNode column = add(
                        name.isEmpty() ? StringUtils.capitalize(property.getKey()) : name,
                        type(path, field, mark.get("age").asBoolean()),
                        path);
                if (mark.get("wide").asBoolean()) {
                    column.put("priority", 1);
                }
            }
            fields(path, field);
        }
    }

    private String type(String path, JsonNode field, boolean age) {
        if (!Structural.isScalar(field)) {
            throw new ManifestException(
                    "Field " + path.substring(1) + " of " + resource.getName()
                            + " is not a single value, so it cannot be a @PrinterColumn. Mark a string, number or time instead.");
        }
        return age && field.path("format").asString("").equals("date-time")
                ? "date"
                : field.path("type").asString("string");
    }

    private ObjectNode add(String name, String type, String path) {
        if (columns.valueStream()
                .anyMatch(column -> column.get("name").asString().equalsIgnoreCase(name))) {
            throw new ManifestException(resource.getName() + " has two columns named " + name + ", one for " + path
                    + ". Give a @PrinterColumn another heading.");
        }
        return columns.addObject().put("name", name).put("type", type).put("jsonPath", path);
    }
}
