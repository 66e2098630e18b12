package dev.reckon.manifests;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.ManifestFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Reads the CRDs in a folder. */
final class CrdFiles {
    private static final String GROUP = "apiextensions.k8s.io";
    private static final String KIND = "CustomResourceDefinition";
    // What people and tools keep beside manifests.
    private static final Pattern COMPANION = Pattern.compile("(?i)\\..*|.*\\.md|kustomization\\.ya?ml");
    private static final Pattern MANIFEST = Pattern.compile("(?i).*\\.(ya?ml|json)");

    private CrdFiles() {}

    /** Returns them by name, and warns of each file that gives none. A folder that does not exist has none. */
    static Map<String, ObjectNode> read(Path folder, Consumer<String> warn) throws IOException {
        Map<String, ObjectNode> crds = new TreeMap<>();
        Map<String, Path> sources = new HashMap<>();
        for (Path file : filesIn(folder)) {
            for (ObjectNode crd : crdsIn(file, warn)) {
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

    /** Returns the objects in a file, of whatever kind. */
    static List<JsonObject> objectsIn(Path file) {
        try {
            return ManifestFile.read(file).objects();
        } catch (IllegalArgumentException e) {
            throw new ManifestException(String.valueOf(e.getMessage()));
        }
    }

    private static List<ObjectNode> crdsIn(Path file, Consumer<String> warn) {
        String name = String.valueOf(file.getFileName());
        if (COMPANION.matcher(name).matches()) {
            return List.of();
        } else if (!MANIFEST.matcher(name).matches()) {
            warn.accept(file + " is passed over. Rename it to end in .yaml, .yml or .json, or remove it.");
            return List.of();
        }
        List<ObjectNode> objects = objectsIn(file).stream()
                .map(object -> (ObjectNode) Trees.JSON.readTree(object.toString()))
                .toList();
        List<ObjectNode> crds = objects.stream().filter(CrdFiles::isMeantAsCrd).toList();
        if (crds.isEmpty()) {
            warn.accept(file + " has no CRD, only "
                    + objects.stream().map(CrdFiles::kind).distinct().collect(Collectors.joining(", "))
                    + ". Replace it with the file that has the CRDs, or remove it.");
        } else if (!crds.stream().allMatch(CrdFiles::isWhole)) {
            throw new ManifestException(file + " has a CRD that is not a whole " + KIND + " of " + GROUP
                    + "/v1. Use the file that you would install.");
        }
        return crds;
    }

    private static boolean isMeantAsCrd(ObjectNode object) {
        return kind(object).equalsIgnoreCase(KIND)
                || object.path("apiVersion").asString("").startsWith(GROUP);
    }

    private static boolean isWhole(ObjectNode crd) {
        return kind(crd).equals(KIND)
                && crd.path("apiVersion").asString("").equals(GROUP + "/v1")
                && Stream.of(
                                "/metadata/name",
                                "/spec/group",
                                "/spec/names/kind",
                                "/spec/names/plural",
                                "/spec/versions/0/name")
                        .allMatch(path -> crd.at(path).isString());
    }

    private static String kind(ObjectNode object) {
        return object.path("kind").asString("");
    }
}
