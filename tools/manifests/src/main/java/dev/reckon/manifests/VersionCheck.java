package dev.reckon.manifests;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.webhook.VersionFields;
import dev.reckon.internal.webhook.WebhookSpec;
import dev.reckon.schema.Crd;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** Compares the versions of a kind that no converter stands between. */
final class VersionCheck {
    private VersionCheck() {}

    /** Returns warnings, and throws where a field would be lost. */
    static List<String> of(Map<String, ObjectNode> crds, Declarations found) {
        List<String> warnings = new ArrayList<>();
        crds.forEach((name, crd) -> {
            if (found.resources().stream()
                    .anyMatch(type -> KindId.info(type).resource().equals(name)
                            && type.isAnnotationPresent(Crd.class)
                            && type.getAnnotation(Crd.class).ownConversion())) {
                return;
            }
            Set<String> converted = found.hooks().stream()
                    .filter(hook -> hook.role() == WebhookSpec.Role.CONVERT
                            && hook.resource().equals(name))
                    .map(hook -> hook.kind().version())
                    .collect(Collectors.toSet());
            List<JsonElement> plain = crd.at("/spec/versions")
                    .valueStream()
                    .filter(version -> !converted.contains(version.path("name").asString()))
                    .map(version -> JsonParser.parseString(version.toString()))
                    .toList();
            for (VersionFields.Mismatch mismatch : VersionFields.mismatches(plain)) {
                String warning = "The versions " + mismatch.first() + " and " + mismatch.second() + " of " + name
                        + (mismatch.loses()
                                ? " differ in " + mismatch.field()
                                        + ", which a write through the other would lose. Add a Converter bean, or give them the same fields. If the CRD gets a conversion webhook of your own, say so with @Crd(ownConversion = true)."
                                : " have different limits or defaults for " + mismatch.field()
                                        + ", and no Converter. An object may be valid in only one.");
                if (mismatch.loses()) {
                    throw new ManifestException(warning);
                }
                warnings.add(warning);
            }
        });
        return warnings;
    }
}
