package dev.reckon.manifests;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.schema.Crd;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.type.classreading.CachingMetadataReaderFactory;
import org.springframework.core.type.classreading.MetadataReader;
import org.springframework.core.type.classreading.MetadataReaderFactory;

/** The custom resources that a module defines, and the operators that it runs. */
record Declarations(List<Class<?>> resources, List<OperatorSpec> operators) {

    /** Loads only the classes that carry one of Reckon's annotations, and initialises none. */
    static Declarations scan(Path classes, ClassLoader loader) throws IOException {
        if (!Files.isDirectory(classes)) {
            return of(List.of());
        }
        MetadataReaderFactory readers = new CachingMetadataReaderFactory(loader);
        List<Class<?>> found = new ArrayList<>();
        try (Stream<Path> files = Files.walk(classes)) {
            for (Path file : files.filter(each -> each.toString().endsWith(".class"))
                    .sorted()
                    .toList()) {
                MetadataReader reader = readers.getMetadataReader(new FileSystemResource(file));
                var metadata = reader.getAnnotationMetadata();
                if (metadata.isAnnotated(Kind.class.getName()) || metadata.isAnnotated(Operator.class.getName())) {
                    found.add(load(metadata.getClassName(), loader));
                }
            }
        }
        return of(found);
    }

    static Declarations of(List<Class<?>> classes) {
        List<Class<?>> resources = new ArrayList<>();
        List<OperatorSpec> operators = new ArrayList<>();
        for (Class<?> type : classes) {
            if (Modifier.isAbstract(type.getModifiers())) {
                continue;
            }
            Crd crd = type.getAnnotation(Crd.class);
            if (AnnotatedElementUtils.hasAnnotation(type, Operator.class)) {
                operators.add(OperatorSpec.of(type));
            } else if (CustomResource.class.isAssignableFrom(type) && (crd == null || !crd.external())) {
                resources.add(type);
            }
        }
        return new Declarations(resources, operators);
    }

    private static Class<?> load(String name, ClassLoader loader) {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException | LinkageError e) {
            throw new ManifestException("Cannot load " + name + ": " + e
                    + ". Run Maven on a JDK as new as the one that compiled it, after a clean build.");
        }
    }
}
