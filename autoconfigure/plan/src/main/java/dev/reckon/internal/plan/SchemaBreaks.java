package dev.reckon.internal.plan;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.reckon.internal.codec.Difference;
import dev.reckon.internal.codec.Trees;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds where a new CRD would lose or refuse what an earlier one took, or would read it differently. */
public final class SchemaBreaks {
    private static final String EACH = "[]";
    private static final String OPEN = "x-kubernetes-preserve-unknown-fields";
    private static final String RULES = "x-kubernetes-validations";
    // The server checks no other formats. With these, every value of the type is valid.
    private static final Set<String> LAX_FORMATS = Set.of("", "int64", "double", "binary", "password");
    private static final String KEYS = "x-kubernetes-list-map-keys";

    /**
     * One change that can harm existing objects or their authors.
     *
     * @param path empty if it concerns the whole version
     * @param loses whether what it affects is dropped, and not refused
     * @param hits tells whether it affects a value at that path, which is null where it is left out
     */
    public record Break(
            String version, List<String> path, String change, boolean loses, Predicate<@Nullable JsonElement> hits) {
        /** Returns the field, as in {@code spec.ports[].name}, or else the version. */
        public String name() {
            return path.isEmpty() ? version : Difference.field(path);
        }

        public boolean affects(JsonElement object) {
            return affects(object, 0);
        }

        private boolean affects(@Nullable JsonElement value, int depth) {
            if (depth == path.size() || value == null) {
                return depth == path.size() && hits.test(value);
            }
            return path.get(depth).equals(EACH)
                    ? Stream.concat(Trees.array(value).asList().stream(), Trees.object(value).asMap().values().stream())
                            .anyMatch(each -> affects(each, depth + 1))
                    : affects(Trees.at(value, path.get(depth)), depth + 1);
        }

        @Override
        public String toString() {
            return (path.isEmpty() ? "the version " + version : name() + " of " + version) + " " + change;
        }
    }

    private final String version;
    private final List<Break> found = new ArrayList<>();

    private SchemaBreaks(String version) {
        this.version = version;
    }

    /** Compares the earlier schema of a served version with what a new CRD has for it. */
    public static List<Break> of(JsonObject earlier, JsonObject crd, String version) {
        SchemaBreaks breaks = new SchemaBreaks(version);
        JsonElement now = Trees.array(crd, "spec", "versions").asList().stream()
                .filter(each -> Trees.text(each, "name").equals(version)
                        && Trees.text(each, "served").equals("true"))
                .findFirst()
                .orElse(null);
        if (now == null) {
            return List.of(new Break(version, List.of(), "is removed or no longer served", false, object -> false));
        }
        breaks.compare(List.of(), earlier, Trees.object(now, "schema", "openAPIV3Schema"));
        return breaks.found;
    }

    private void compare(List<String> path, JsonObject old, JsonObject now) {
        if (!isAsWide(typeOf(now), typeOf(old))) {
            refuses(
                    path,
                    "changes its type from " + (typeOf(old).isEmpty() ? "any" : typeOf(old)) + " to " + typeOf(now),
                    value -> !isOfType(value, typeOf(now)));
            return;
        }
        compareLimits(path, old, now);
        if (!Trees.same(old.get("default"), now.get("default"))
                && !(path.equals(List.of("spec"))
                        && Trees.object(now, "default").isEmpty())
                && !(isNothing(old) && isNothing(now))) {
            found.add(new Break(
                    version,
                    path,
                    "changes its default from " + shown(old, "default") + " to " + shown(now, "default"),
                    false,
                    value -> false));
        }
        if (!listKeyOf(old).equals(listKeyOf(now))) {
            refuses(
                    path,
                    "changes its list key from " + listKeyOf(old) + " to " + listKeyOf(now),
                    list -> hasTwins(Trees.array(list), now));
        }
        List<String> rules = rulesOf(old);
        rulesOf(now).stream()
                .filter(rule -> !rules.contains(rule))
                .forEach(rule -> refuses(path, "has the new rule " + rule, value -> false));
        if (old.has("items")) {
            compare(below(path, EACH), Trees.object(old, "items"), Trees.object(now, "items"));
        }
        compareMembers(path, old, now);
    }

    private void compareMembers(List<String> path, JsonObject old, JsonObject now) {
        JsonObject members = Trees.object(now, "properties");
        Trees.object(old, "properties").asMap().forEach((key, member) -> {
            if (path.isEmpty() && Set.of("apiVersion", "kind", "metadata").contains(key)) {
                return;
            } else if (members.has(key) || now.has("additionalProperties")) {
                compare(
                        below(path, key),
                        Trees.object(member),
                        Trees.object(members.has(key) ? members.get(key) : now.get("additionalProperties")));
            } else if (!isOpen(now)) {
                found.add(new Break(version, below(path, key), "is removed", true, Objects::nonNull));
            }
        });
        if (old.has("additionalProperties") && now.has("additionalProperties")) {
            compare(
                    below(path, EACH),
                    Trees.object(old, "additionalProperties"),
                    Trees.object(now, "additionalProperties"));
        } else if ((old.has("additionalProperties") || isOpen(old))
                && !isOpen(now)
                && !now.has("additionalProperties")) {
            found.add(new Break(
                    version,
                    path,
                    "no longer keeps the fields that it does not name",
                    true,
                    value -> Trees.object(value).keySet().stream()
                            .anyMatch(key -> !members.has(key) && !(path.isEmpty() && key.equals("metadata")))));
        }
        for (JsonElement key : Trees.array(now, "required")) {
            if (!Trees.array(old, "required").contains(key) && Trees.at(members, Trees.text(key), "default") == null) {
                found.add(
                        new Break(version, below(path, Trees.text(key)), "is newly required", false, Objects::isNull));
            }
        }
    }

    private void compareLimits(List<String> path, JsonObject old, JsonObject now) {
        for (String measure : List.of("imum", "Length", "Items", "Properties")) {
            narrower(path, old, now, "min" + measure, -1);
            narrower(path, old, now, "max" + measure, 1);
        }
        if (now.has("enum")
                && !(old.has("enum")
                        && Trees.array(now, "enum")
                                .asList()
                                .containsAll(Trees.array(old, "enum").asList()))) {
            refuses(
                    path,
                    "allows only " + now.get("enum"),
                    value -> !Trees.array(now, "enum").contains(value));
        }
        if (now.has("pattern") && !now.get("pattern").equals(old.get("pattern"))) {
            refuses(
                    path,
                    "has the new pattern " + now.get("pattern"),
                    value -> !matches(Trees.text(now, "pattern"), Trees.text(value)));
        }
        String format = Trees.text(now, "format");
        if (format.equals(Trees.text(old, "format")) || LAX_FORMATS.contains(format)) {
            return;
        } else if (!format.equals("int32")) {
            refuses(path, "has the new format " + format, value -> false);
        } else {
            refuses(
                    path,
                    "narrows from 64 to 32 bits",
                    value -> sizeOf(value).toBigInteger().bitLength() > 31);
        }
    }

    /** @param outwards 1 for an upper bound, and -1 for a lower one */
    private void narrower(List<String> path, JsonObject old, JsonObject now, String bound, int outwards) {
        if (!now.has(bound)) {
            return;
        }
        String exclusive = "exclusiveM" + bound.substring(1);
        BigDecimal limit = now.get(bound).getAsBigDecimal();
        boolean strict = Trees.text(now, exclusive).equals("true");
        int slack = old.has(bound)
                ? old.get(bound).getAsBigDecimal().compareTo(limit) * outwards
                : bound.endsWith("imum") || outwards > 0 ? 1 : limit.signum();
        if (slack > 0 || (slack == 0 && strict && !Trees.text(old, exclusive).equals("true"))) {
            refuses(
                    path,
                    "narrows its " + bound + " from " + shown(old, bound) + " to " + limit.toPlainString(),
                    value -> sizeOf(value).compareTo(limit) * outwards >= (strict ? 0 : 1));
        }
    }

    private void refuses(List<String> path, String change, Predicate<JsonElement> invalid) {
        found.add(new Break(version, path, change, false, value -> value != null && invalid.test(value)));
    }

    private static boolean isAsWide(String type, String earlier) {
        return type.isEmpty()
                || type.equals(earlier)
                || (type.equals("number") && earlier.equals("integer"))
                || (type.equals("integer or string")
                        && Set.of("integer", "string").contains(earlier));
    }

    /** Returns whether a schema has no default, or one that a program reads as it does a missing value. */
    private static boolean isNothing(JsonObject schema) {
        boolean fills = Trees.object(schema, "properties").asMap().values().stream()
                .anyMatch(member -> !isNothing(Trees.object(member)));
        return !schema.has("default") || (!fills && shown(schema, "default").matches("\"\"|false|0|\\[]|\\{}"));
    }

    private static List<String> rulesOf(JsonObject schema) {
        return Trees.array(schema, RULES).asList().stream()
                .map(rule -> Trees.text(rule, "rule").strip().replaceAll("\\s+", " "))
                .toList();
    }

    /** Returns the break that a version has if it loses its scale subresource. */
    public static List<Break> ofScale(JsonElement earlier, JsonObject crd) {
        String version = Trees.text(earlier, "name");
        return Trees.array(crd, "spec", "versions").asList().stream()
                .filter(now -> Trees.text(now, "name").equals(version)
                        && Trees.at(earlier, "subresources", "scale") != null
                        && Trees.at(now, "subresources", "scale") == null)
                .map(now -> new Break(
                        version,
                        List.of("scale"),
                        "is removed, which kubectl scale and autoscalers need",
                        false,
                        value -> false))
                .toList();
    }

    private static boolean matches(String pattern, String text) {
        try {
            return Pattern.compile(pattern).matcher(text).find();
        } catch (PatternSyntaxException onlyGoKnows) {
            return false;
        }
    }

    private static BigDecimal sizeOf(JsonElement value) {
        if (value instanceof JsonPrimitive plain && plain.isNumber()) {
            return plain.getAsBigDecimal();
        }
        return BigDecimal.valueOf(Trees.text(value).codePoints().count()
                + Trees.array(value).size()
                + Trees.object(value).size());
    }

    private static boolean isOfType(JsonElement value, String type) {
        if (value instanceof JsonPrimitive plain) {
            return type.matches(
                    plain.isString()
                            ? ".*string"
                            : plain.isBoolean()
                                    ? "boolean"
                                    : plain.getAsString().matches("-?\\d+") ? "integer.*|number" : "number");
        }
        return type.equals(value.isJsonArray() ? "array" : "object");
    }

    private static boolean hasTwins(JsonArray list, JsonObject schema) {
        return !listKeyOf(schema).equals("none")
                && list.asList().stream()
                                .map(item -> schema.has(KEYS)
                                        ? Trees.array(schema, KEYS).asList().stream()
                                                .map(key -> Trees.text(item, Trees.text(key)))
                                                .toList()
                                        : item)
                                .distinct()
                                .count()
                        < list.size();
    }

    private static String listKeyOf(JsonObject schema) {
        return schema.has(KEYS)
                ? shown(schema, KEYS)
                : Trees.text(schema, "x-kubernetes-list-type").equals("set") ? "the whole item" : "none";
    }

    private static String typeOf(JsonObject schema) {
        return Trees.text(schema, "x-kubernetes-int-or-string").equals("true")
                ? "integer or string"
                : Trees.text(schema, "type");
    }

    private static boolean isOpen(JsonObject schema) {
        return Trees.text(schema, OPEN).equals("true");
    }

    private static String shown(JsonObject schema, String key) {
        return schema.has(key) ? schema.get(key).toString() : "none";
    }

    private static List<String> below(List<String> path, String step) {
        return Stream.concat(path.stream(), Stream.of(step)).toList();
    }
}
