package dev.reckon.manifests;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Documents;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.springframework.util.FileCopyUtils;
import org.yaml.snakeyaml.reader.UnicodeReader;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the CRDs in a folder. */
final class CrdFiles {
    private CrdFiles() {}

    /** Returns them by name. A folder that does not exist has none. */
    static Map<String, ObjectNode> read(Path folder) throws IOException {
        Map<String, ObjectNode> crds = new TreeMap<>();
        Map<String, Path> sources = new HashMap<>();
        for (Path file : filesIn(folder)) {
            if (!file.toString().matches("(?i).*\\.(ya?ml|json)")) {
                continue;
            }
            for (ObjectNode crd : parse(file)) {
                String name = crd.at("/metadata/name").asString("");
                ObjectNode known = crds.put(name, crd);
                Path first = sources.put(name, file);
                if (known != null && !known.equals(crd)) {
                    throw new ManifestException(
                            first + " and " + file + " both define " + name + ". Remove one of them.");
                }
            }
        }
        return crds;
    }

    static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.isDirectory(folder) ? Files.walk(folder) : Stream.empty()) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }

    private static List<ObjectNode> parse(Path file) throws IOException {
        List<ObjectNode> crds = new ArrayList<>();
        try (Reader text = new UnicodeReader(Files.newInputStream(file))) {
            for (JsonObject document : Documents.parseAll(FileCopyUtils.copyToString(text))) {
                JsonNode tree = Trees.JSON.readTree(document.toString());
                (tree.has("items") ? tree.path("items").valueStream() : Stream.of(tree))
                        .filter(object -> object.path("kind").asString("").equals("CustomResourceDefinition"))
                        .forEach(crd -> crds.add((ObjectNode) crd));
            }
        } catch (IllegalArgumentException | CharacterCodingException e) {
            throw new ManifestException(
                    "Cannot read " + file + ". " + e.getMessage() + " If it is a Helm template, render it first.");
        }
        for (ObjectNode crd : crds) {
            if (!crd.path("apiVersion").asString("").equals("apiextensions.k8s.io/v1")
                    || Stream.of(
                                    "/metadata/name",
                                    "/spec/group",
                                    "/spec/names/kind",
                                    "/spec/names/plural",
                                    "/spec/versions/0/name")
                            .anyMatch(path -> !crd.at(path).isString())) {
                throw new ManifestException(
                        file
                                + " has a CRD that is not a whole one of apiextensions.k8s.io/v1. Use the file that you would install.");
            }
        }
        return crds;
    }
}
