package dev.reckon.manifests;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubernetes.client.custom.IntOrString;
import io.kubernetes.client.custom.Quantity;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The schemas of the types that the engine's codec does not write field by field. */
final class Leaves {
    static final String INT_OR_STRING = "x-kubernetes-int-or-string";
    static final String FREE_FORM = "x-kubernetes-preserve-unknown-fields";

    // A decimal, then a binary suffix, a decimal suffix or an exponent.
    private static final String QUANTITY =
            "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$";
    // The format "duration" would refuse ISO's PT5M, which the codec reads too. No part may be empty.
    private static final String SECONDS = "-?[0-9]+(\\.[0-9]{1,9})?S";
    private static final String TIME =
            "T(-?[0-9]+H(-?[0-9]+M)?(" + SECONDS + ")?|-?[0-9]+M(" + SECONDS + ")?|" + SECONDS + ")";
    private static final String GO = "0|(([0-9]+(\\.[0-9]*)?|\\.[0-9]+)(ns|us|µs|ms|s|m|h))+";
    private static final String DURATION = "^-?(P([0-9]+D(" + TIME + ")?|" + TIME + ")|" + GO + ")$";

    private static final Gson GSON = new Gson();
    private static final Map<Class<?>, ObjectNode> SCHEMAS = new HashMap<>();

    static {
        add(Trees.typed("string"), String.class, URI.class);
        add(Trees.typed("string").put("minLength", 1).put("maxLength", 1), char.class, Character.class);
        add(Trees.typed("boolean"), boolean.class, Boolean.class);
        add(Trees.typed("integer").put("minimum", -128).put("maximum", 127), byte.class, Byte.class);
        add(Trees.typed("integer").put("minimum", -32768).put("maximum", 32767), short.class, Short.class);
        add(Trees.typed("integer").put("format", "int32"), int.class, Integer.class);
        add(Trees.typed("integer").put("format", "int64"), long.class, Long.class);
        add(Trees.typed("integer"), BigInteger.class);
        add(Trees.typed("number"), float.class, Float.class, double.class, Double.class, BigDecimal.class);
        add(Trees.typed("string").put("format", "byte"), byte[].class);
        add(Trees.typed("string").put("format", "uuid"), UUID.class);
        add(Trees.typed("string").put("format", "date-time"), Instant.class, OffsetDateTime.class);
        add(Trees.typed("string").put("format", "date"), LocalDate.class);
        add(Trees.typed("string").put("pattern", DURATION), Duration.class);
        add(Trees.object().put(INT_OR_STRING, true), IntOrString.class);
        add(Trees.object().put(INT_OR_STRING, true).put("pattern", QUANTITY), Quantity.class);
        add(Trees.object().put(FREE_FORM, true), Object.class, JsonElement.class);
        add(Trees.typed("object").put(FREE_FORM, true), JsonObject.class);
        add(Trees.typed("array").set("items", Trees.object().put(FREE_FORM, true)), JsonArray.class);
        add(templateMetadata(), V1ObjectMeta.class);
    }

    private Leaves() {}

    static boolean has(Class<?> type) {
        return type.isEnum() || SCHEMAS.containsKey(type);
    }

    static @Nullable ObjectNode schema(Class<?> type) {
        if (type.isEnum()) {
            ArrayNode constants = constants(type);
            return Trees.typed(constants.path(0).isNumber() ? "integer" : "string")
                    .set("enum", constants);
        }
        ObjectNode schema = SCHEMAS.get(type);
        return schema == null ? null : schema.deepCopy();
    }

    /** Asks Gson, because annotations and adapters can rename the constants. */
    static ArrayNode constants(Class<?> type) {
        return (ArrayNode) Trees.JSON.readTree(GSON.toJson(type.getEnumConstants()));
    }

    /** Metadata inside a spec is a template's, and the rest of it belongs to the server. */
    private static ObjectNode templateMetadata() {
        ObjectNode schema = Trees.typed("object");
        ObjectNode properties = schema.putObject("properties");
        for (String text : new String[] {"name", "generateName", "namespace"}) {
            properties.set(text, Trees.typed("string"));
        }
        for (String map : new String[] {"labels", "annotations"}) {
            properties.set(map, Trees.typed("object").set("additionalProperties", Trees.typed("string")));
        }
        properties.set("finalizers", Trees.typed("array").set("items", Trees.typed("string")));
        return schema;
    }

    private static void add(ObjectNode schema, Class<?>... types) {
        for (Class<?> type : types) {
            SCHEMAS.put(type, schema);
        }
    }
}
