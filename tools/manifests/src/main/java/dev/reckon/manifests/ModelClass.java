package dev.reckon.manifests;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Untyped;
import dev.reckon.schema.Crd;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.processing.Generated;
import javax.lang.model.element.Modifier;
import tools.jackson.databind.JsonNode;

/** The class for one version of a CRD. */
final class ModelClass {
    private static final Set<String> INHERITED = Set.of("apiVersion", "kind", "metadata", "spec", "status");

    private final JsonNode spec;
    private final String version;
    private final JsonNode schema;
    private final ClassName name;

    ModelClass(JsonNode crd, JsonNode version, String packagePrefix) {
        this.spec = crd.path("spec");
        this.version = version.path("name").asString();
        this.schema = version.at("/schema/openAPIV3Schema");
        this.name = ClassName.get(
                JavaNames.ofPackage(packagePrefix, spec.path("group").asString(), this.version),
                JavaNames.ofType(spec.at("/names/kind").asString()));
    }

    JavaFile build() {
        TypeSpec.Builder type = TypeSpec.classBuilder(name)
                .addModifiers(Modifier.PUBLIC, Modifier.FINAL)
                .addJavadoc(
                        "$L\n",
                        JavaNames.javadoc(schema.path("description").asString("The kind " + name.simpleName() + ".")))
                .addAnnotation(AnnotationSpec.builder(Generated.class)
                        .addMember("value", "$S", "reckon-manifests")
                        .build())
                .addAnnotation(AnnotationSpec.builder(Kind.class)
                        .addMember("group", "$S", spec.path("group").asString())
                        .addMember("version", "$S", version)
                        .addMember("name", "$S", spec.at("/names/kind").asString())
                        .addMember("plural", "$S", spec.at("/names/plural").asString())
                        .addMember(
                                "clusterScoped",
                                "$L",
                                spec.path("scope").asString("").equals("Cluster"))
                        .build())
                .addAnnotation(AnnotationSpec.builder(Crd.class)
                        .addMember("external", "true")
                        .addMember(
                                "conditions",
                                "$L",
                                !schema.at("/properties/status/properties/conditions")
                                        .isMissingNode())
                        .build());
        if (ModelRecords.isOpen(schema) || !schema.has("properties") || !isObject("spec") || !isObject("status")) {
            type.superclass(Untyped.class);
        } else {
            addMembers(type);
        }
        return JavaFile.builder(name.packageName(), type.build()).indent("    ").build();
    }

    private boolean isObject(String member) {
        return schema.path("properties")
                .path(member)
                .path("type")
                .asString("object")
                .equals("object");
    }

    private void addMembers(TypeSpec.Builder type) {
        ModelRecords records = new ModelRecords(name);
        JsonNode properties = schema.path("properties");
        type.superclass(ParameterizedTypeName.get(
                ClassName.get(CustomResource.class),
                Stream.of("spec", "status")
                        .map(part -> properties.has(part)
                                ? records.typeOf(properties.get(part), List.of(part))
                                : ClassName.get(Void.class))
                        .toArray(TypeName[]::new)));
        JavaNames names = new JavaNames(Stream.concat(
                        Stream.of(CustomResource.class.getMethods()).map(Method::getName),
                        Stream.of(CustomResource.class.getDeclaredFields()).map(Field::getName))
                .toList());
        properties.forEachEntry((key, member) -> {
            if (!INHERITED.contains(key)) {
                addMember(
                        type,
                        names.unique(List.of(JavaNames.ofMember(key))),
                        key,
                        records.typeOf(member, List.of(key)),
                        member);
            }
        });
        type.addTypes(records.build());
    }

    /** For a top-level field besides the spec and the status. */
    private static void addMember(TypeSpec.Builder type, String name, String key, TypeName value, JsonNode schema) {
        TypeName nullable = ModelRecords.nullable(value);
        type.addField(FieldSpec.builder(nullable, name, Modifier.PRIVATE)
                        .addAnnotation(ModelRecords.named(key))
                        .build())
                .addMethod(MethodSpec.methodBuilder(name)
                        .addJavadoc("$L\n", ModelRecords.describe(schema))
                        .addModifiers(Modifier.PUBLIC)
                        .returns(nullable)
                        .addStatement("return this.$N", name)
                        .build())
                .addMethod(MethodSpec.methodBuilder(name)
                        .addModifiers(Modifier.PUBLIC)
                        .addParameter(nullable, "value")
                        .addStatement("this.$N = value", name)
                        .build());
    }
}
