package dev.reckon.internal.crds;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.webhook.VersionFields;
import java.lang.module.ModuleDescriptor.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides what an installed CRD becomes. It never loses a field, nor a version in which objects may be stored. Where
 * the two definitions disagree, as on a limit, the later one holds.
 */
final class CrdRules {
    private static final int MOST_DIGESTS = 30;

    private final Shipped shipped;
    private final @Nullable JsonObject conversion;
    private final String namespace;

    /**
     * @param conversion null unless this application serves one
     * @param namespace where this application runs
     */
    CrdRules(Shipped shipped, @Nullable JsonObject conversion, String namespace) {
        this.shipped = shipped;
        this.conversion = conversion;
        this.namespace = namespace;
    }

    /** Returns whether a CRD has come from this operator, in whatever release and by whatever means. */
    boolean isOurs(JsonObject installed) {
        String by = Trees.text(installed, "metadata", "annotations", Marks.INSTALLED_BY);
        String chart = Trees.text(installed, "metadata", "labels", "helm.sh/chart");
        if (!by.isEmpty()) {
            return by.equals(shipped.operator());
        } else if (!chart.isEmpty()) {
            return chart.matches(Pattern.quote(shipped.operator()) + "-\\d.*");
        }
        return Trees.same(versionsOf(installed), versionsOf(shipped.crd()))
                || versionsOf(installed).asList().stream()
                        .map(version -> Trees.object(version, "schema", "openAPIV3Schema", "properties", "status"))
                        .anyMatch(status -> Trees.at(status, "properties", Marks.RECORDS) != null);
    }

    /** Returns whether the last definition that was put into a CRD is this application's. */
    private boolean isLatestIn(JsonObject installed) {
        List<String> stamp = stampOf(installed);
        return stamp.get(stamp.size() - 1).equals(shipped.digest());
    }

    /** Returns whether a CRD calls this installation for its conversion. */
    boolean converts(JsonObject installed) {
        return hasWebhook(installed)
                && (shipped.hasConverters()
                        || Trees.at(installed, "metadata", "annotations", Marks.REGISTERED_BY) != null)
                && Set.of("", namespace).contains(serviceOf(installed));
    }

    /**
     * Returns what a CRD should be. It throws {@link IllegalStateException} if that would put stored objects out of
     * reach.
     *
     * @param installed empty if there is none
     */
    JsonObject wanted(JsonObject installed) {
        JsonObject crd = (installed.isEmpty() ? shipped.crd() : installed).deepCopy();
        Suspension.end(crd);
        boolean forward = installed.isEmpty() || isAheadOf(crd);
        JsonArray ours = versionsOf(shipped.crd());
        Set<String> known = ours.asList().stream()
                .map(version -> Trees.text(version, "name"))
                .collect(Collectors.toSet());
        JsonArray versions = forward ? SchemaUnion.of(ours, versionsOf(crd)) : SchemaUnion.of(versionsOf(crd), ours);
        if (forward && orderTo(crd) > 0) {
            // A version is only a view of the objects that are stored in another, so dropping it loses nothing.
            Set<String> stored = Suspension.stored(crd);
            versions.asList()
                    .removeIf(version -> !known.contains(Trees.text(version, "name"))
                            && !stored.contains(Trees.text(version, "name")));
        }
        boolean authorsOwn = !shipped.hasConverters() && differ(ours.asList());
        if (forward
                && !shipped.hasConverters()
                && !authorsOwn
                && !hasWebhook(installed)
                && !Suspension.isOn(installed)) {
            // Versions that need no conversion must not differ in a field that one of them has only kept.
            SchemaUnion.level(versions.asList().stream()
                    .filter(version -> known.contains(Trees.text(version, "name")))
                    .toList());
        }
        Trees.ensure(crd, "spec").add("versions", versions);
        if (forward) {
            Trees.object(shipped.crd(), "spec", "names").asMap().forEach(Trees.ensure(crd, "spec", "names")::add);
        }
        stamp(crd, forward);
        // Of several installations, the one with the latest definition converts.
        if (!authorsOwn && (!hasWebhook(installed) || converts(installed) || (forward && conversion != null))) {
            convert(crd, installed, forward, known);
        } else if (!forward && Suspension.isOn(installed)) {
            return installed;
        }
        return crd;
    }

    private void convert(JsonObject crd, JsonObject installed, boolean forward, Set<String> known) {
        Set<String> stored = Suspension.stored(crd);
        if (conversion != null && known.containsAll(stored)) {
            JsonObject client = Trees.object(installed, "spec", "conversion", "webhook", "clientConfig");
            JsonObject wanted = conversion.deepCopy();
            if (!client.has("url") && serviceOf(installed).equals(namespace) && isSameService(client, wanted)) {
                wanted = Trees.object(installed, "spec", "conversion").deepCopy();
            } else if (client.has("caBundle")) {
                Trees.ensure(wanted, "webhook", "clientConfig").add("caBundle", client.get("caBundle"));
            }
            Trees.ensure(crd, "spec").add("conversion", wanted);
            Trees.ensure(crd, "metadata", "annotations")
                    .asMap()
                    .putIfAbsent(Marks.REGISTERED_BY, new JsonPrimitive("the namespace " + namespace));
            Suspension.withhold(crd, name -> !known.contains(name));
        } else if (!differ(versionsOf(crd).asList())) {
            Trees.ensure(crd, "spec").add("conversion", Trees.of("strategy", "None"));
        } else if (forward && stored.size() > 1) {
            throw new IllegalStateException("The CRD " + shipped.name()
                    + " is not upgraded, because its objects would be stored in the versions "
                    + String.join(" and ", stored)
                    + ", and this application does not convert between those. Serve a Converter for them, or go back to the"
                    + " last release and migrate the storage.");
        } else {
            Suspension.begin(crd);
        }
    }

    /** Many builds may have one version, so among those it goes by what has been installed before. */
    private boolean isAheadOf(JsonObject installed) {
        int order = orderTo(installed);
        if (order != 0) {
            return order > 0 && !isLatestIn(installed);
        }
        JsonArray ours = versionsOf(shipped.crd());
        JsonArray theirs = versionsOf(installed);
        boolean onlyLacks =
                !Trees.same(SchemaUnion.of(ours, theirs), ours) && Trees.same(SchemaUnion.of(theirs, ours), theirs);
        return !onlyLacks && !stampOf(installed).contains(shipped.digest());
    }

    private int orderTo(JsonObject installed) {
        try {
            return Version.parse(shipped.release())
                    .compareTo(Version.parse(stampOf(installed).get(0)));
        } catch (IllegalArgumentException noStamp) {
            return 0;
        }
    }

    /** Notes the release and the digests so far, and takes the CRD from Helm, whose next step might be backwards. */
    private void stamp(JsonObject crd, boolean forward) {
        JsonObject annotations = Trees.ensure(crd, "metadata", "annotations");
        if (forward || (isLatestIn(crd) && orderTo(crd) > 0)) {
            List<String> digests = new ArrayList<>(stampOf(crd));
            digests.remove(0);
            digests.remove(shipped.digest());
            digests.add(shipped.digest());
            annotations.addProperty(
                    Marks.INSTALLED,
                    shipped.release() + " "
                            + String.join(
                                    " ", digests.subList(Math.max(0, digests.size() - MOST_DIGESTS), digests.size())));
        }
        annotations.addProperty(Marks.INSTALLED_BY, shipped.operator());
        annotations.keySet().removeIf(key -> key.startsWith("meta.helm.sh/") || key.equals(Marks.LAST_APPLIED));
        Trees.object(crd, "metadata", "labels")
                .keySet()
                .removeIf(key -> key.equals("helm.sh/chart") || key.startsWith("app.kubernetes.io/"));
    }

    /** Returns a release, and then digests. */
    private static List<String> stampOf(JsonObject crd) {
        return List.of(
                Trees.text(crd, "metadata", "annotations", Marks.INSTALLED).split(" ", -1));
    }

    private static boolean isSameService(JsonObject client, JsonObject conversion) {
        return Trees.text(client, "service", "name")
                .equals(Trees.text(conversion, "webhook", "clientConfig", "service", "name"));
    }

    private static boolean differ(List<JsonElement> versions) {
        return VersionFields.mismatches(versions).stream().anyMatch(VersionFields.Mismatch::loses);
    }

    private static boolean hasWebhook(JsonObject crd) {
        return Trees.text(crd, "spec", "conversion", "strategy").equals("Webhook");
    }

    private static String serviceOf(JsonObject crd) {
        return Trees.text(crd, "spec", "conversion", "webhook", "clientConfig", "service", "namespace");
    }

    private static JsonArray versionsOf(JsonObject crd) {
        return Trees.array(crd, "spec", "versions");
    }
}
