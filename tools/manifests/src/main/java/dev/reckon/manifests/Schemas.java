package dev.reckon.manifests;

import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import dev.reckon.CustomResource;
import dev.reckon.internal.codec.JsonTypes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.TypeVariable;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import org.springframework.core.ResolvableType;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.node.ObjectNode;

/** The schema of a custom resource's class: its spec, its status, and what Reckon keeps beside that status. */
final class Schemas {
    private final SchemaGenerator generator = generator();

    ObjectNode of(Class<?> resource) {
        ObjectNode root = Trees.typed("object");
        Hints.describe(root, resource);
        requireNoOwnFields(resource);
        ResolvableType base = ResolvableType.forClass(resource).as(CustomResource.class);
        if (base.getGeneric(0).resolve() != Void.class) {
            ObjectNode spec = part(resource, "spec", base.getGeneric(0), "What is asked for.");
            root.withObjectProperty("properties").set("spec", spec);
            if (spec.has("required")
                    || spec.has(Hints.RULES)
                    || !spec.path("type").asString("").equals("object")) {
                root.putArray("required").add("spec");
            } else {
                // A reconciler fails on an object with no spec, and the defaults inside it would not apply.
                spec.putObject("default");
            }
        }
        ObjectNode status = status(resource, base.getGeneric(1));
        root.withObjectProperty("properties").set("status", status);
        StatusRules.spareBareStatus(root, status, keptByReckon().propertyNames());
        return root;
    }

    private ObjectNode status(Class<?> resource, ResolvableType type) {
        String description = "What the operator last saw and did.";
        ObjectNode status = type.resolve() == Void.class
                ? Trees.typed("object").put("description", description)
                : part(resource, "status", type, description);
        if (!status.path("type").asString("").equals("object") || status.has("additionalProperties")) {
            throw new ManifestException("Field status of " + resource.getName()
                    + " has no room for conditions. Make its type a record, or Void.");
        }
        // A pass that fails writes its condition alone, and the server must accept that.
        status.remove("required");
        ObjectNode properties = status.withObjectProperty("properties");
        for (var kept : keptByReckon().properties()) {
            if (properties.replace(kept.getKey(), kept.getValue()) != null) {
                throw new ManifestException("Field status." + kept.getKey() + " of " + resource.getName()
                        + " is kept by Reckon. Remove it from the status type.");
            }
        }
        return status;
    }

    ObjectNode part(Class<?> resource, String name, ResolvableType type, String description) {
        TypeCheck.check(resource, name, type);
        ObjectNode generated = type.resolve() == null
                ? generator.generateSchema(Object.class)
                : generator.generateSchema(type.getType() instanceof TypeVariable ? type.toClass() : type.getType());
        ObjectNode schema = new Structural(resource).convert(name, generated);
        return schema.has("description") ? schema : schema.put("description", description);
    }

    private static void requireNoOwnFields(Class<?> resource) {
        for (Class<?> level = resource; level != CustomResource.class; level = level.getSuperclass()) {
            for (var field : level.getDeclaredFields()) {
                if (JsonTypes.isProperty(field)) {
                    throw new ManifestException("Field " + field.getName() + " of " + resource.getName()
                            + " is outside spec and status. Move it into one of them, or make it transient.");
                }
            }
        }
    }

    private static ObjectNode keptByReckon() {
        try (InputStream yaml = Objects.requireNonNull(Schemas.class.getResourceAsStream("status.yaml"))) {
            return Trees.JSON.valueToTree(new Yaml().<Map<String, Object>>load(yaml));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sees a class as Gson does: by its fields, whatever their visibility, and never by its methods. */
    private static SchemaGenerator generator() {
        OptionPreset preset = new OptionPreset(
                Option.PUBLIC_NONSTATIC_FIELDS,
                Option.NONPUBLIC_NONSTATIC_FIELDS_WITH_GETTERS,
                Option.NONPUBLIC_NONSTATIC_FIELDS_WITHOUT_GETTERS,
                Option.MAP_VALUES_AS_ADDITIONAL_PROPERTIES,
                Option.INLINE_ALL_SCHEMAS);
        SchemaGeneratorConfigBuilder config =
                new SchemaGeneratorConfigBuilder(SchemaVersion.DRAFT_7, preset).with(new Limits());
        config.forTypesInGeneral()
                .withPropertySorter(Comparator.comparingInt(declarationOrder -> 0))
                .withCustomDefinitionProvider((type, context) -> {
                    ObjectNode leaf = Leaves.schema(type.getErasedType());
                    return leaf == null
                            ? null
                            : new CustomDefinition(
                                    leaf,
                                    CustomDefinition.DefinitionType.INLINE,
                                    CustomDefinition.AttributeInclusion.YES);
                })
                .withTypeAttributeOverride((schema, scope, context) -> Hints.onType(schema, scope.getType()));
        config.forFields()
                .withIgnoreCheck(field -> !JsonTypes.isProperty(field.getRawMember())
                        || JsonTypes.shape(field.getDeclaringType().getErasedType()) == JsonTypes.Shape.MAP)
                .withPropertyNameOverrideResolver(field -> JsonTypes.name(field.getRawMember()))
                .withInstanceAttributeOverride((schema, field, context) -> Hints.onField(schema, field));
        return new SchemaGenerator(config.build());
    }
}
