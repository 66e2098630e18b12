package dev.reckon.manifests;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The goal {@code generate}, whichever build tool runs it.
 *
 * @param namespace null for the name
 * @param image null for the name
 */
record Generation(
        String name,
        @Nullable String namespace,
        @Nullable String image,
        String version,
        ManifestFiles.Options options) {
    /**
     * Returns a line for the log.
     *
     * @param classes the folders of the module's own classes
     * @param classpath where those are loaded from, with all they need that this class's loader lacks
     * @param resources where the files go that the application reads from its class path
     */
    String run(List<Path> classes, List<Path> classpath, Path resources, Path output, Consumer<String> warn)
            throws IOException {
        List<URL> urls = new ArrayList<>();
        for (Path element : classpath) {
            urls.add(element.toUri().toURL());
        }
        // This loader comes first, so that the module's annotations are the very classes that are read here.
        try (URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), Generation.class.getClassLoader())) {
            Declarations found = Declarations.scan(classes, loader);
            Account account = new Account(name, requireNonNullElse(namespace, name));
            Workload workload = new Workload(account, requireNonNullElse(image, name), version);
            ManifestFiles.write(found, workload, options, resources, output).forEach(warn);
            return "Wrote manifests for " + found.resources().size() + " custom resources and "
                    + found.operators().size() + " operators to " + output.normalize();
        }
    }
}
