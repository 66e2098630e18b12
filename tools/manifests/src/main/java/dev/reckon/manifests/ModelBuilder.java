package dev.reckon.manifests;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;

/**
 * The builder of one record. The names that come from the CRD are settled first, so where one of the builder's own is
 * taken, it is that which gets an underscore.
 */
final class ModelBuilder {
    private static final Pattern NAMESAKE = Pattern.compile("\\bBuilder\\b");

    /** A component of the record. Its description is Javadoc already. */
    record Component(String name, TypeName type, String description) {}

    private final ClassName record;
    private final List<Component> components;
    private final ClassName name;

    ModelBuilder(ClassName record, List<Component> components) {
        this.record = record;
        this.components = components;
        // A class cannot have the name of one around it, and would hide a component's type of that name.
        boolean taken = Stream.concat(Stream.of(record), components.stream().map(Component::type))
                .anyMatch(type -> NAMESAKE.matcher(type.toString()).find());
        this.name = record.nestedClass(taken ? "Builder_" : "Builder");
    }

    void addTo(TypeSpec.Builder type) {
        type.addMethod(MethodSpec.methodBuilder(free("builder"))
                        .addJavadoc("Returns a builder in which no field is set.\n")
                        .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
                        .returns(name)
                        .addStatement("return new $T()", name)
                        .build())
                .addMethod(toBuilder())
                .addType(builder());
    }

    private MethodSpec toBuilder() {
        MethodSpec.Builder method = MethodSpec.methodBuilder(free("toBuilder"))
                .addJavadoc("Returns a builder that starts with these very values. Lists and maps are not copied.\n")
                .addModifiers(Modifier.PUBLIC)
                .returns(name)
                .addStatement("$1T copy = new $1T()", name);
        components.forEach(each -> method.addStatement("copy.$1N = this.$1N", each.name()));
        return method.addStatement("return copy").build();
    }

    private TypeSpec builder() {
        TypeSpec.Builder builder = TypeSpec.classBuilder(name)
                .addJavadoc("Sets the fields by name. One that is not set is left out of the object.\n")
                // The API server checks the required fields: an apply may hold only some, and others have defaults.
                .addAnnotation(AnnotationSpec.builder(SuppressWarnings.class)
                        .addMember("value", "$S", "NullAway")
                        .build())
                .addModifiers(Modifier.PUBLIC, Modifier.STATIC, Modifier.FINAL)
                .addMethod(MethodSpec.constructorBuilder()
                        .addModifiers(Modifier.PRIVATE)
                        .build());
        for (Component each : components) {
            builder.addField(each.type(), each.name(), Modifier.PRIVATE).addMethod(setter(each));
        }
        CodeBlock arguments = components.stream()
                .map(each -> CodeBlock.of("this.$N", each.name()))
                .collect(CodeBlock.joining(",$W"));
        return builder.addMethod(MethodSpec.methodBuilder("build")
                        .addJavadoc("Returns a record with the values so far.\n")
                        .addModifiers(Modifier.PUBLIC)
                        .returns(record)
                        .addStatement("return new $T($L)", record, arguments)
                        .build())
                .build();
    }

    private MethodSpec setter(Component component) {
        // Of the methods of Object that take one argument, this is the only one whose name a component may have.
        MethodSpec.Builder method =
                MethodSpec.methodBuilder(component.name().equals("equals") ? free("equals") : component.name());
        if (!component.description().isEmpty()) {
            method.addJavadoc("$L\n", component.description());
        }
        return method.addModifiers(Modifier.PUBLIC)
                .returns(name)
                .addParameter(component.type(), "value")
                .addStatement("this.$N = value", component.name())
                .addStatement("return this")
                .build();
    }

    private String free(String method) {
        return components.stream().anyMatch(each -> each.name().equals(method)) ? free(method + "_") : method;
    }
}
