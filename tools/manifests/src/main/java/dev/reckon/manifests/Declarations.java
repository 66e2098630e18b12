package dev.reckon.manifests;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.webhook.WebhookSpec;
import dev.reckon.schema.Crd;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.type.classreading.CachingMetadataReaderFactory;
import org.springframework.core.type.classreading.MetadataReader;
import org.springframework.core.type.classreading.MetadataReaderFactory;
import org.springframework.core.type.filter.AssignableTypeFilter;

/** The custom resources that a module defines, and the operators and webhooks that it runs. */
record Declarations(List<Class<?>> resources, List<OperatorSpec> operators, List<WebhookSpec> hooks) {

    /** Loads only the classes that have one of Reckon's annotations or are a hook, and initialises none. */
    static Declarations scan(List<Path> folders, ClassLoader loader) throws IOException {
        MetadataReaderFactory readers = new CachingMetadataReaderFactory(loader);
        List<Class<?>> found = new ArrayList<>();
        for (Path folder : folders) {
            for (Path file : CrdFiles.filesIn(folder)) {
                if (!file.toString().endsWith(".class")) {
                    continue;
                }
                MetadataReader reader = readers.getMetadataReader(new FileSystemResource(file));
                var metadata = reader.getAnnotationMetadata();
                if (metadata.isAnnotated(Kind.class.getName())
                        || metadata.isAnnotated(Operator.class.getName())
                        || isHook(reader, readers)) {
                    found.add(load(metadata.getClassName(), loader));
                }
            }
        }
        return of(found);
    }

    static Declarations of(List<Class<?>> classes) {
        List<Class<?>> resources = new ArrayList<>();
        List<OperatorSpec> operators = new ArrayList<>();
        List<WebhookSpec> hooks = new ArrayList<>();
        for (Class<?> type : classes) {
            if (Modifier.isAbstract(type.getModifiers())) {
                continue;
            }
            hooks.addAll(WebhookSpec.of(type));
            Crd crd = type.getAnnotation(Crd.class);
            if (AnnotatedElementUtils.hasAnnotation(type, Operator.class)) {
                operators.add(OperatorSpec.of(type));
            } else if (CustomResource.class.isAssignableFrom(type) && (crd == null || !crd.external())) {
                resources.add(type);
            }
        }
        WebhookSpec.checkTogether(hooks);
        return new Declarations(resources, operators, hooks);
    }

    private static boolean isHook(MetadataReader reader, MetadataReaderFactory readers) throws IOException {
        for (WebhookSpec.Role role : WebhookSpec.Role.values()) {
            if (new AssignableTypeFilter(role.api()).match(reader, readers)) {
                return true;
            }
        }
        return false;
    }

    private static Class<?> load(String name, ClassLoader loader) {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException | LinkageError e) {
            throw new ManifestException("Cannot load " + name + ": " + e
                    + ". Run the build on a JDK as new as the one that compiled it, after a clean build.");
        }
    }
}
