package dev.reckon.internal.runtime;

import com.google.gson.JsonObject;
import dev.reckon.ClusterException;
import dev.reckon.Ref;
import dev.reckon.internal.client.Call;
import dev.reckon.internal.client.Resource;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.VersionFields;
import io.kubernetes.client.openapi.models.V1CustomResourceDefinition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports a kind whose installed CRD has versions with different fields, and no conversion between them. */
final class ConversionCheck {
    private static final Logger LOG = LoggerFactory.getLogger(ConversionCheck.class);
    private static final Resource CRDS = new Resource(
            KindId.of(V1CustomResourceDefinition.class), "customresourcedefinitions", false, true, false, true);

    private ConversionCheck() {}

    /** It reads the CRD only of a kind that is served in several versions, and lets it be if it may not. */
    static void run(KubeCluster cluster, KindId kind) {
        try {
            if (!cluster.discovery().isServedInOtherVersions(kind)) {
                return;
            }
            Ref name = new Ref("", cluster.discovery().name(kind));
            JsonObject spec =
                    Trees.object(cluster.transport().send(Call.get(CRDS, name).optional(), Span::tree), "spec");
            if (!Trees.text(spec, "conversion", "strategy").equals("Webhook")) {
                VersionFields.mismatches(Trees.array(spec, "versions").asList()).stream()
                        .filter(VersionFields.Mismatch::loses)
                        .findFirst()
                        .ifPresent(
                                found -> cluster.health()
                                        .notice(
                                                "The versions " + found.first() + " and " + found.second()
                                                        + " of the CRD " + name + " differ in " + found.field()
                                                        + ", and it has no conversion, so a write through one of them loses that field. Add a Converter bean, or a conversion webhook of your own."));
            }
        } catch (ClusterException unknown) {
            LOG.debug("Cannot check the versions of {}: {}", kind.name(), unknown.getMessage());
        }
    }
}
