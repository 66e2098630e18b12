package dev.reckon.internal.webhook;

import com.google.gson.JsonObject;
import dev.reckon.ClusterException;
import dev.reckon.Ref;
import dev.reckon.internal.client.Call;
import dev.reckon.internal.client.Resource;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.runtime.Engine;
import dev.reckon.internal.runtime.Extension;
import dev.reckon.internal.spec.OperatorSpec;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports a kind whose installed CRD has versions with different fields, and no conversion between them. */
public final class ConversionCheck implements Extension {
    private static final Logger LOG = LoggerFactory.getLogger(ConversionCheck.class);

    private final Engine engine;
    private final List<WebhookSpec> hooks;

    public ConversionCheck(Engine engine, List<WebhookSpec> hooks) {
        this.engine = engine;
        this.hooks = hooks;
    }

    /** A kind with converters is left out, since its conversion may be registered only a moment later. */
    @Override
    public void start() {
        engine.threads()
                .start(
                        "version-check",
                        () -> engine.settings().reconcilers().keySet().stream()
                                .map(OperatorSpec::primaryKind)
                                .distinct()
                                .filter(kind -> !kind.isBuiltIn()
                                        && hooks.stream()
                                                .noneMatch(hook -> hook.role() == WebhookSpec.Role.CONVERT
                                                        && hook.kind().is(kind.group(), kind.name())))
                                .forEach(kind -> run(engine.cluster(), kind)));
    }

    /** It reads the CRD only of a kind that is served in several versions, and lets it be if it may not. */
    private static void run(KubeCluster cluster, KindId kind) {
        try {
            if (!cluster.discovery().isServedInOtherVersions(kind)) {
                return;
            }
            Ref name = new Ref("", cluster.discovery().name(kind));
            JsonObject spec = Trees.object(
                    cluster.transport().send(Call.get(Resource.CRDS, name).optional(), Span::tree), "spec");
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
