package dev.reckon.manifests;

import static java.util.Objects.requireNonNull;

import com.google.gson.annotations.SerializedName;
import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The records nested in one class. Each value gets a type that can hold all that its schema allows, now and in a later
 * release, and that writes it back as it was read. So an enum and a time are texts, and nothing is a primitive.
 */
final class ModelRecords {
    // A constructor takes no more.
    private static final int MOST_COMPONENTS = 254;

    private record Pending(ClassName name, JsonNode schema, List<String> path) {}

    private final ClassName outer;
    private final JavaNames names;
    // Large CRDs repeat a Pod template and its parts dozens of times.
    private final Map<List<Object>, ClassName> bySchema = new HashMap<>();
    // Breadth first, so that the shorter path gets the plainer name.
    private final Deque<Pending> pending = new ArrayDeque<>();

    ModelRecords(ClassName outer) {
        this.outer = outer;
        this.names = new JavaNames(List.of(
                outer.simpleName(),
                "Object",
                "String",
                "Boolean",
                "Integer",
                "Long",
                "BigDecimal",
                "Void",
                "Record",
                "List",
                "Map",
                "Nullable",
                "SerializedName",
                "Kind",
                "Crd",
                "Generated",
                "CustomResource"));
    }

    static boolean isOpen(JsonNode schema) {
        return schema.path("x-kubernetes-preserve-unknown-fields").asBoolean(false)
                || schema.path("x-kubernetes-embedded-resource").asBoolean(false);
    }

    static TypeName nullable(TypeName type) {
        return type.annotated(AnnotationSpec.builder(Nullable.class).build());
    }

    static AnnotationSpec named(String key) {
        return AnnotationSpec.builder(SerializedName.class)
                .addMember("value", "$S", key)
                .build();
    }

    static String describe(JsonNode schema) {
        String values = schema.has("enum")
                ? "\nIts values so far: "
                        + schema.path("enum")
                                .valueStream()
                                .map(JsonNode::toString)
                                .collect(Collectors.joining(", ")) + "."
                : "";
        String either = schema.path("x-kubernetes-int-or-string").asBoolean(false) ? "\nIt is a Long or a String." : "";
        return JavaNames.javadoc(schema.path("description").asString("") + values + either);
    }

    TypeName typeOf(JsonNode schema, List<String> path) {
        return switch (schema.path("type").asString("")) {
            case "string" -> ClassName.get(String.class);
            case "boolean" -> ClassName.get(Boolean.class);
            case "integer" ->
                ClassName.get(schema.path("format").asString("").equals("int32") ? Integer.class : Long.class);
            case "number" -> ClassName.get(BigDecimal.class);
            case "array" -> ParameterizedTypeName.get(ClassName.get(List.class), typeOf(schema.path("items"), path));
            case "object" -> objectOf(schema, path);
            default -> ClassName.OBJECT;
        };
    }

    /** Returns the records that the types so far need, and those that they need in turn. */
    List<TypeSpec> build() {
        List<TypeSpec> records = new ArrayList<>();
        while (!pending.isEmpty()) {
            records.add(record(pending.remove()));
        }
        return records;
    }

    private TypeName objectOf(JsonNode schema, List<String> path) {
        int size = schema.path("properties").size();
        if (size == 0
                || size > MOST_COMPONENTS
                || isOpen(schema)
                || schema.path("additionalProperties").asBoolean(false)) {
            return ParameterizedTypeName.get(
                    ClassName.get(Map.class),
                    ClassName.get(String.class),
                    typeOf(schema.path("additionalProperties"), path));
        }
        return bySchema.computeIfAbsent(
                List.of(path.get(path.size() - 1), schema.path("required"), schema.path("properties")), unused -> {
                    List<String> choices = IntStream.rangeClosed(1, Math.min(3, path.size()))
                            .mapToObj(steps ->
                                    JavaNames.ofType(String.join("-", path.subList(path.size() - steps, path.size()))))
                            .toList();
                    ClassName name = outer.nestedClass(names.unique(choices));
                    pending.add(new Pending(name, schema, path));
                    return name;
                });
    }

    private TypeSpec record(Pending type) {
        TypeSpec.Builder record = TypeSpec.recordBuilder(type.name())
                .addModifiers(Modifier.PUBLIC)
                .addJavadoc("$L\n\n", describe(type.schema()));
        MethodSpec.Builder components = MethodSpec.constructorBuilder();
        JavaNames members = new JavaNames(List.of());
        JsonNode properties = type.schema().path("properties");
        Map<String, String> chosen = new HashMap<>();
        // A field whose name is good as it is keeps it, whatever collides with it.
        properties.propertyNames().stream()
                .sorted(Comparator.comparing(key -> !JavaNames.ofMember(key).equals(key)))
                .forEach(key -> chosen.put(key, members.unique(List.of(JavaNames.ofMember(key)))));
        Set<String> required = type.schema()
                .path("required")
                .valueStream()
                .map(JsonNode::asString)
                .collect(Collectors.toSet());
        List<ModelBuilder.Component> built = new ArrayList<>();
        properties.forEachEntry((key, schema) -> {
            String name = requireNonNull(chosen.get(key));
            TypeName value = typeOf(
                    schema, Stream.concat(type.path().stream(), Stream.of(key)).toList());
            TypeName declared = required.contains(key) ? value : nullable(value);
            built.add(new ModelBuilder.Component(name, declared, describe(schema)));
            ParameterSpec.Builder component = ParameterSpec.builder(declared, name);
            components.addParameter((name.equals(key) ? component : component.addAnnotation(named(key))).build());
            if (!describe(schema).isEmpty()) {
                record.addJavadoc("@param $L $L\n", name, describe(schema));
            }
        });
        new ModelBuilder(type.name(), built).addTo(record);
        return record.recordConstructor(components.build()).build();
    }
}
