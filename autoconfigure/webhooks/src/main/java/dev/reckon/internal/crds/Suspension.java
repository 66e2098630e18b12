package dev.reckon.internal.crds;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.Ref;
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

    // That one does not apply to a new object.
    private static final JsonObject CLOSED = Trees.of("rule", "false", "message", Trees.text(READ_ONLY, "message"));

    private Suspension() {}

    /** Returns whether it is suspended only because a Service has gone, so that any other may take over. */
    static boolean awaitsAService(JsonObject crd) {
        return Trees.at(crd, "metadata", "annotations", Marks.SERVICE_GONE) != null;
    }

    /** As {@link #begin}, for that cause. */
    static JsonObject forWantOf(Ref service, JsonObject crd) {
        Trees.ensure(begin(crd), "metadata", "annotations").addProperty(Marks.SERVICE_GONE, service.toString());
        return crd;
    }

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
            rules.add((Trees.text(version, "storage").equals("true") ? READ_ONLY : CLOSED).deepCopy());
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
        Trees.object(crd, "metadata", "annotations").remove(Marks.SERVICE_GONE);
        List<String> names =
                List.of(Trees.text(Trees.object(crd, "metadata", "annotations").remove(Marks.SUSPENDED))
                        .split(",", -1));
        for (JsonElement version : versions(crd)) {
            if (names.contains(Trees.text(version, "name"))) {
                Trees.object(version).addProperty("served", true);
            }
            JsonObject schema = Trees.object(version, "schema", "openAPIV3Schema");
            if (Trees.array(schema, RULES).asList().removeAll(List.of(READ_ONLY, CLOSED))
                    && Trees.array(schema, RULES).isEmpty()) {
                schema.remove(RULES);
            }
        }
    }

    private static List<JsonElement> versions(JsonObject crd) {
        return Trees.array(crd, "spec", "versions").asList();
    }
}
