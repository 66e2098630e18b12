package dev.reckon.manifests;

import com.fasterxml.classmate.ResolvedType;
import com.github.victools.jsonschema.generator.FieldScope;
import com.github.victools.jsonschema.generator.MemberScope;
import dev.reckon.schema.Default;
import dev.reckon.schema.Description;
import dev.reckon.schema.ListKeys;
import dev.reckon.schema.Partial;
import dev.reckon.schema.PrinterColumn;
import dev.reckon.schema.Rule;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** Copies Reckon's schema annotations into a schema. {@link Structural} finishes those that depend on its type. */
final class Hints {
    static final String RULES = "x-kubernetes-validations";
    static final String LIST_TYPE = "x-kubernetes-list-type";
    static final String LIST_KEYS = "x-kubernetes-list-map-keys";

    // Notes to later steps, which remove them.
    static final String DEFAULT_TEXT = "x-reckon-default";
    static final String COLUMN = "x-reckon-column";
    static final String IS_SET = "x-reckon-set";
    static final String PARTIAL = "x-reckon-partial";
    static final String OFFICIAL = "x-reckon-official";
    static final String ENUM_KEYS = "x-reckon-keys";

    private Hints() {}

    static void describe(ObjectNode schema, AnnotatedElement element) {
        Description description = element.getAnnotation(Description.class);
        if (description != null) {
            schema.put("description", description.value());
        }
        for (Rule rule : element.getAnnotationsByType(Rule.class)) {
            addRule(schema, rule.value(), rule.message());
        }
    }

    static void onType(ObjectNode schema, ResolvedType type) {
        describe(schema, type.getErasedType());
        if (type.isInstanceOf(Set.class)) {
            schema.put(IS_SET, true);
        } else if (type.isInstanceOf(Map.class)) {
            onMap(schema, type.typeParametersFor(Map.class));
        }
    }

    private static void onMap(ObjectNode schema, List<ResolvedType> keyAndValue) {
        if (keyAndValue.isEmpty() || keyAndValue.get(1).getErasedType() == Object.class) {
            // JSON Schema allows what it does not mention, but the API server prunes it.
            schema.put(Leaves.FREE_FORM, true);
        }
        if (!keyAndValue.isEmpty() && keyAndValue.get(0).getErasedType().isEnum()) {
            var keys = Leaves.constants(keyAndValue.get(0).getErasedType());
            // The bound keeps the rule's estimated cost within the server's budget.
            schema.put("maxProperties", keys.size());
            if (!schema.has(Leaves.FREE_FORM)) {
                schema.set(ENUM_KEYS, keys);
            }
        }
    }

    static void onField(ObjectNode schema, FieldScope scope) {
        if (scope.isFakeContainerItemScope()) {
            return;
        }
        Field field = scope.getRawMember();
        OfficialModels.onField(schema, field);
        describe(schema, field);
        Default value = field.getAnnotation(Default.class);
        if (value != null) {
            schema.put(DEFAULT_TEXT, value.value());
        }
        if (field.isAnnotationPresent(Partial.class)) {
            schema.put(PARTIAL, true);
        }
        ListKeys keys = field.getAnnotation(ListKeys.class);
        if (keys != null) {
            Arrays.stream(keys.value()).forEach(schema.put(LIST_TYPE, "map").putArray(LIST_KEYS)::add);
        }
        PrinterColumn column = field.getAnnotation(PrinterColumn.class);
        if (column != null) {
            schema.putObject(COLUMN)
                    .put("name", column.value())
                    .put("wide", column.wide())
                    .put("age", column.age());
        }
    }

    static ManifestException error(MemberScope<?, ?> field, String problem) {
        return new ManifestException("Field " + field.getDeclaredName() + " of "
                + field.getDeclaringType().getErasedType().getName() + " " + problem);
    }

    static void addRule(ObjectNode schema, String expression, String message) {
        ObjectNode rule = schema.withArrayProperty(RULES).addObject().put("rule", expression);
        if (!message.isEmpty()) {
            rule.put("message", message);
        }
    }
}
