package dev.reckon.manifests;

import com.palantir.javapoet.JavaFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import javax.lang.model.SourceVersion;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes a class for each served version of some CRDs, and puts the CRDs on the class path for tests to install. */
final class ModelFiles {
    private ModelFiles() {}

    /** Returns a line for the log. Whatever else is in the folder of sources is removed. */
    static String write(Path crdFolder, String packagePrefix, Path sources, Path resources, Consumer<String> warn)
            throws IOException {
        if (!packagePrefix.isEmpty() && !SourceVersion.isName(packagePrefix)) {
            throw new ManifestException(
                    "\"" + packagePrefix + "\" is no Java package. Set <packagePrefix> to one, such as com.example.");
        }
        Map<Path, String> java = new HashMap<>();
        Map<Path, String> copies = new HashMap<>();
        for (ObjectNode crd : CrdFiles.read(crdFolder, warn).values()) {
            for (JsonNode version : crd.at("/spec/versions")) {
                if (version.path("served").asBoolean(false)) {
                    JavaFile file = new ModelClass(crd, version, packagePrefix).build();
                    java.put(
                            sources.resolve(file.packageName().replace('.', '/'))
                                    .resolve(file.typeSpec().name() + ".java"),
                            file.toString());
                }
            }
            copies.put(
                    external(resources)
                            .resolve(crd.at("/metadata/name").asString().replaceAll("[^\\w.-]", "_") + ".yaml"),
                    crd.toString());
        }
        replace(sources, java);
        replace(external(resources), copies);
        return "Wrote " + java.size() + " classes for the CRDs in " + crdFolder;
    }

    static Path external(Path resources) {
        return resources.resolve("META-INF/reckon/crds-external");
    }

    private static void replace(Path folder, Map<Path, String> files) throws IOException {
        for (Path old : CrdFiles.filesIn(folder)) {
            if (!files.containsKey(old)) {
                Files.delete(old);
            }
        }
        for (Map.Entry<Path, String> file : files.entrySet()) {
            // An untouched file spares the compiler from running again.
            if (!Files.exists(file.getKey()) || !Files.readString(file.getKey()).equals(file.getValue())) {
                Files.createDirectories(file.getKey().getParent());
                Files.writeString(file.getKey(), file.getValue());
            }
        }
    }
}
