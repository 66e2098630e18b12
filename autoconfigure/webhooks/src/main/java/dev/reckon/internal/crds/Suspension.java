package dev.reckon.internal.crds;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.Marks;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Takes out of service, and back into it, the versions of a CRD that nobody can convert to. Served with no conversion,
 * they would show objects without some fields, and a write through them would lose those.
 */
final class Suspension {
    private static final String RULES = "x-kubernetes-validations";
    // The server skips other rules for a value that has not changed, but never one that mentions oldSelf.
    private static final JsonObject READ_ONLY = Trees.of(
            "rule",
            "self.kind != oldSelf.kind",
            "message",
            "objects of this kind are stored in several versions, and cannot be changed until an operator that converts them is installed");

    private Suspension() {}

    static boolean isOn(JsonObject crd) {
        return Trees.at(crd, "metadata", "annotations", Marks.SUSPENDED) != null;
    }

    /** Returns the versions in which objects may be stored. */
    static Set<String> stored(JsonObject crd) {
        Set<String> stored = new TreeSet<>(Trees.texts(crd, "status", "storedVersions"));
        versions(crd).stream()
                .filter(version -> Trees.text(version, "storage").equals("true"))
                .forEach(version -> stored.add(Trees.text(version, "name")));
        return stored;
    }

    /** Removes the conversion from a CRD, and lets it serve only what needs none. Returns that CRD. */
    static JsonObject begin(JsonObject crd) {
        end(crd);
        Set<String> stored = stored(crd);
        Trees.ensure(crd, "spec").add("conversion", Trees.of("strategy", "None"));
        Trees.ensure(crd, "metadata", "annotations").addProperty(Marks.SUSPENDED, "");
        withhold(crd, name -> !stored.contains(name));
        for (JsonElement version : stored.size() > 1 ? versions(crd) : List.<JsonElement>of()) {
            JsonObject schema = Trees.object(version, "schema", "openAPIV3Schema");
            JsonArray rules = Trees.array(schema, RULES);
            rules.add(READ_ONLY.deepCopy());
            schema.add(RULES, rules);
        }
        return crd;
    }

    /** Stops serving some versions, until {@link #end}. */
    static void withhold(JsonObject crd, Predicate<String> which) {
        Set<String> names = new TreeSet<>();
        for (JsonElement version : versions(crd)) {
            if (Trees.text(version, "served").equals("true") && which.test(Trees.text(version, "name"))) {
                Trees.object(version).addProperty("served", false);
                names.add(Trees.text(version, "name"));
            }
        }
        if (!names.isEmpty()) {
            Trees.ensure(crd, "metadata", "annotations").addProperty(Marks.SUSPENDED, String.join(",", names));
        }
    }

    static void end(JsonObject crd) {
        List<String> names =
                List.of(Trees.text(Trees.object(crd, "metadata", "annotations").remove(Marks.SUSPENDED))
                        .split(",", -1));
        for (JsonElement version : versions(crd)) {
            if (names.contains(Trees.text(version, "name"))) {
                Trees.object(version).addProperty("served", true);
            }
            JsonObject schema = Trees.object(version, "schema", "openAPIV3Schema");
            if (Trees.array(schema, RULES).remove(READ_ONLY)
                    && Trees.array(schema, RULES).isEmpty()) {
                schema.remove(RULES);
            }
        }
    }

    private static List<JsonElement> versions(JsonObject crd) {
        return Trees.array(crd, "spec", "versions").asList();
    }
}
