package dev.reckon.internal.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import io.kubernetes.client.openapi.models.V1CustomResourceDefinition;
import io.kubernetes.client.openapi.models.V1MutatingWebhookConfiguration;
import io.kubernetes.client.openapi.models.V1ValidatingWebhookConfiguration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Keeps the {@code caBundle} of the configurations and CRDs current, and with a URL, registers the hooks in them. */
final class Registration {
    static final KindId CRD = KindId.of(V1CustomResourceDefinition.class);

    /** One object, and the patch that registers the hooks in it. */
    private record Target(KindId kind, Ref ref, Feed feed, JsonObject patch) {}

    private final List<Target> targets = new ArrayList<>();
    // Registered once, so that two runs with different URLs do not fight.
    private final Set<Target> unregistered = new HashSet<>();
    private final boolean registers;
    private final ObjectWriter writer;

    Registration(
            WebhookManifests manifests,
            boolean registers,
            KubeCluster cluster,
            ObjectWriter writer,
            Feed.Listener listener) {
        this.registers = registers;
        this.writer = writer;
        Stream.of(
                        V1MutatingWebhookConfiguration.class,
                        V1ValidatingWebhookConfiguration.class,
                        V1CustomResourceDefinition.class)
                .map(KindId::info)
                .forEach(cluster.discovery()::declare);
        for (JsonObject configuration : manifests.configurations()) {
            add(
                    cluster,
                    KindId.parse(Trees.text(configuration, "apiVersion"), Trees.text(configuration, "kind")),
                    Trees.text(configuration, "metadata", "name"),
                    configuration);
        }
        manifests.conversions().forEach((name, conversion) -> {
            Trees.ensure(conversion, "webhook", "clientConfig").add("service", JsonNull.INSTANCE);
            add(cluster, CRD, name, Trees.holding("spec", Trees.holding("conversion", conversion)));
        });
        targets.forEach(target -> target.feed().listen(listener));
        unregistered.addAll(registers ? targets : List.of());
    }

    /** Returns whether all were in line already. One that is missing does not keep the others waiting. */
    boolean refresh(String authorities) {
        String bundle = Base64.getEncoder().encodeToString(authorities.getBytes(UTF_8));
        boolean inLine = true;
        List<String> missing = new ArrayList<>();
        for (Target target : targets) {
            StoredObject stored = target.feed().get(target.ref());
            if (stored == null && (!registers || target.kind().equals(CRD))) {
                missing.add(target.kind().describe(target.ref()));
                continue;
            }
            // A CRD that is applied again goes back to the Service.
            boolean register = stored == null
                    || unregistered.contains(target)
                    || (registers && clients(stored.tree()).noneMatch(client -> client.has("url")));
            if (register
                    || (!bundle.isEmpty()
                            && clients(requireNonNull(stored).tree())
                                    .anyMatch(client ->
                                            !Trees.text(client, "caBundle").equals(bundle)))) {
                JsonObject patch = register ? target.patch().deepCopy() : hooksOf(requireNonNull(stored));
                clients(patch)
                        .filter(client -> !bundle.isEmpty())
                        .forEach(client -> client.addProperty("caBundle", bundle));
                if (stored == null) {
                    writer.apply(target.kind(), target.ref(), null, patch);
                } else {
                    writer.patch(stored, patch, false);
                }
                unregistered.remove(target);
                inLine = false;
            }
        }
        if (!missing.isEmpty()) {
            throw new IllegalStateException("The webhooks need " + String.join(" and ", missing)
                    + ". Apply the generated manifests, or outside a cluster, set reckon.webhooks.url.");
        }
        return inLine;
    }

    private void add(KubeCluster cluster, KindId kind, String name, JsonObject patch) {
        Ref ref = new Ref("", name);
        targets.add(new Target(kind, ref, cluster.caches().open(kind, ref), patch));
    }

    private static JsonObject hooksOf(StoredObject stored) {
        return stored.kind().equals(CRD)
                ? Trees.holding("spec", Trees.holding("conversion", Trees.object(stored.tree("spec"), "conversion")))
                : Trees.holding("webhooks", Trees.array(stored.tree(), "webhooks"));
    }

    private static Stream<JsonObject> clients(JsonObject object) {
        return Stream.concat(
                        Trees.array(object, "webhooks").asList().stream(),
                        Stream.of(Trees.object(object, "spec", "conversion", "webhook")))
                .map(hook -> Trees.object(hook, "clientConfig"))
                .filter(client -> !client.isEmpty());
    }
}
