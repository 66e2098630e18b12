package dev.reckon.manifests;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.reckon.internal.plan.SchemaBreaks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The CRDs of the last release, which the new ones must not break.
 *
 * @param accepted the breaks that are meant, each as a field, a version or a kind, or a field or version after its kind
 *     and a colon
 */
record ReleasedCrds(Path folder, List<String> accepted) {
    /** Returns a warning for each removed version, and for each accepted name that matches no break. */
    List<String> check(Map<String, ObjectNode> crds) throws IOException {
        List<String> warnings = new ArrayList<>();
        Map<String, ObjectNode> released = CrdFiles.read(folder, warnings::add);
        if (released.isEmpty()) {
            throw new ManifestException(
                    folder + " has no CRD. Set <released> to a folder with those of your last release.");
        }
        Set<String> unused = accepted.stream().map(String::strip).collect(Collectors.toCollection(TreeSet::new));
        Set<String> all = Set.copyOf(unused);
        List<String> problems = new ArrayList<>();
        released.forEach((name, old) -> {
            String kind = old.at("/spec/names/kind").asString();
            dropped(old, crds.get(name))
                    .forEach(
                            version -> warnings.add(
                                    "The version " + version + " of " + kind
                                            + " is removed, and objects may still be stored in it. In a cluster whose CRD has it in status.storedVersions, migrate the storage before this upgrade."));
            breaks(old, crds.get(name)).forEach(found -> {
                List<String> names = List.of(found.getKey(), kind + ":" + found.getKey());
                unused.removeAll(names);
                if (Collections.disjoint(all, names)) {
                    problems.add("In " + kind + ", " + found.getValue() + ". Its name is " + found.getKey() + ".");
                }
            });
        });
        if (!problems.isEmpty()) {
            throw new ManifestException("The CRDs break with those in " + folder
                    + ", so existing objects may lose data or become invalid:\n  " + String.join("\n  ", problems)
                    + "\nUndo each change, or put its name in <acceptedBreaks>.");
        }
        unused.forEach(name -> warnings.add(
                "<acceptedBreaks> has " + name + ", which is no break. Remove it, or it will hide a later one."));
        return warnings;
    }

    private static List<String> dropped(ObjectNode old, @Nullable ObjectNode now) {
        return old.at("/spec/versions")
                .valueStream()
                .map(version -> version.path("name").asString())
                .filter(name -> now != null
                        && now.at("/spec/versions")
                                .valueStream()
                                .noneMatch(version ->
                                        version.path("name").asString().equals(name)))
                .toList();
    }

    /** Returns each by its name. */
    private static List<Map.Entry<String, String>> breaks(ObjectNode old, @Nullable ObjectNode now) {
        String kind = old.at("/spec/names/kind").asString();
        if (now == null
                || !now.at("/spec/scope").equals(old.at("/spec/scope"))
                || !now.at("/spec/names/kind").asString().equals(kind)) {
            return List.of(Map.entry(kind, "the kind is removed, or has another name or scope"));
        }
        return old.at("/spec/versions")
                .valueStream()
                .filter(version -> version.path("served").asBoolean(false))
                .flatMap(version -> Stream.concat(
                        SchemaBreaks.of(
                                gson(version.at("/schema/openAPIV3Schema")),
                                gson(now),
                                version.path("name").asString())
                                .stream(),
                        SchemaBreaks.ofScale(gson(version), gson(now)).stream()))
                .map(found -> Map.entry(found.name(), found.toString()))
                .toList();
    }

    private static JsonObject gson(JsonNode node) {
        return node.isObject() ? JsonParser.parseString(node.toString()).getAsJsonObject() : new JsonObject();
    }
}
