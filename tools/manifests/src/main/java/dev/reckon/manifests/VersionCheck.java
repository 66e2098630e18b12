package dev.reckon.manifests;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.reckon.internal.model.VersionFields;
import dev.reckon.internal.spec.WebhookSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** Compares the versions of a kind that no converter stands between. */
final class VersionCheck {
    private VersionCheck() {}

    /**
     * Returns warnings.
     *
     * @param strict whether to throw where data would be lost. By default it does not, because the project may add a
     *     conversion webhook of its own to the CRD.
     */
    static List<String> of(Map<String, ObjectNode> crds, List<WebhookSpec> hooks, boolean strict) {
        List<String> warnings = new ArrayList<>();
        crds.forEach((name, crd) -> {
            Set<String> converted = hooks.stream()
                    .filter(hook -> hook.role() == WebhookSpec.Role.CONVERT
                            && hook.resource().equals(name))
                    .map(hook -> hook.kind().version())
                    .collect(Collectors.toSet());
            List<JsonElement> plain = crd.at("/spec/versions")
                    .valueStream()
                    .filter(version -> !converted.contains(version.path("name").asString()))
                    .map(version -> JsonParser.parseString(version.toString()))
                    .toList();
            for (VersionFields.Mismatch found : VersionFields.mismatches(plain)) {
                String warning = "The versions " + found.first() + " and " + found.second() + " of " + name
                        + (found.loses()
                                ? " differ in " + found.field()
                                        + ", which a write through the other would lose. Add a Converter bean or a conversion webhook of your own, or give them the same fields."
                                : " have different limits or defaults for " + found.field()
                                        + ", and no Converter. An object may be valid in only one.");
                if (strict && found.loses()) {
                    throw new ManifestException(warning);
                }
                warnings.add(warning);
            }
        });
        return warnings;
    }
}
