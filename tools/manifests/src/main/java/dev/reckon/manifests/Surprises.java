package dev.reckon.manifests;

import static java.util.Objects.requireNonNull;

import dev.reckon.CustomResource;
import dev.reckon.internal.codec.JsonTypes;
import dev.reckon.internal.codec.KotlinDefaults;
import dev.reckon.schema.Default;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.core.ResolvableType;

/** Finds what a class says that the codec does not hear. Heeding it would change what is stored, so it only warns. */
final class Surprises {
    private final Set<Class<?>> seen = new HashSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    private Surprises() {}

    static List<String> in(List<Class<?>> resources) {
        Surprises found = new Surprises();
        resources.forEach(resource -> Stream.of(ResolvableType.forClass(resource)
                        .as(CustomResource.class)
                        .getGenerics())
                .forEach(found::visit));
        return List.copyOf(found.warnings);
    }

    private void visit(ResolvableType type) {
        Class<?> raw = type.resolve();
        if (raw == null || raw.isPrimitive() || raw.getName().startsWith("io.kubernetes.")) {
            return;
        }
        Stream.of(type.getGenerics()).forEach(this::visit);
        visit(type.getComponentType());
        if (raw.getName().startsWith("java.") || raw.isArray() || !seen.add(raw)) {
            return;
        }
        Stream.of(new AnnotatedElement[] {raw}, raw.getDeclaredFields(), raw.getDeclaredMethods())
                .flatMap(Stream::of)
                .flatMap(element -> Stream.of(element.getAnnotations()))
                .map(Annotation::annotationType)
                .filter(annotation -> annotation.getName().matches("(com\\.fasterxml|tools)\\.jackson\\..*"))
                .forEach(
                        annotation -> warnings.add(
                                raw.getName() + " has @" + annotation.getSimpleName()
                                        + ", which Reckon ignores. Use Gson's @SerializedName to rename a field, and transient to leave one out."));
        if (JsonTypes.shape(raw) == JsonTypes.Shape.FIELDS) {
            boolean constructed = raw.isRecord()
                    || KotlinDefaults.constructorOf(raw) != null
                    || Stream.of(raw.getDeclaredConstructors()).anyMatch(each -> each.getParameterCount() == 0);
            if (!constructed) {
                initialised(raw)
                        .forEach(
                                field -> warnings.add(
                                        "The initial value of " + raw.getName() + "." + field
                                                + " is ignored, because the class has no constructor without parameters. Add one, or use @Default."));
            }
            JsonTypes.properties(raw).forEach(property -> visit(ResolvableType.forField(property.field(), type)));
        }
    }

    /**
     * Returns the fields that a constructor sets from no parameter, and those with Lombok's {@code @Builder.Default}.
     */
    private static Set<String> initialised(Class<?> type) {
        Set<String> fields = new TreeSet<>();
        try (InputStream code =
                requireNonNull(type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class"))) {
            new ClassReader(code)
                    .accept(
                            new ClassVisitor(SpringAsmInfo.ASM_VERSION) {
                                @Override
                                public @Nullable MethodVisitor visitMethod(
                                        int access,
                                        String name,
                                        String descriptor,
                                        @Nullable String signature,
                                        String @Nullable [] exceptions) {
                                    if (name.startsWith("$default$")) {
                                        fields.add(name.substring("$default$".length()));
                                    }
                                    return name.equals("<init>") ? new Assignments(fields) : null;
                                }
                            },
                            ClassReader.SKIP_DEBUG);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        fields.retainAll(JsonTypes.properties(type).stream()
                .filter(property -> !property.field().isAnnotationPresent(Default.class))
                .map(property -> property.field().getName())
                .toList());
        return fields;
    }

    private static final class Assignments extends MethodVisitor {
        private final Set<String> fields;
        private boolean fromParameter;

        Assignments(Set<String> fields) {
            super(SpringAsmInfo.ASM_VERSION);
            this.fields = fields;
        }

        // Each assignment starts by loading "this", the variable 0.
        @Override
        public void visitVarInsn(int opcode, int variable) {
            fromParameter = variable != 0;
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            if (opcode == Opcodes.PUTFIELD && !fromParameter) {
                fields.add(name);
            }
        }
    }
}
