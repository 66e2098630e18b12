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
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Backoff;
import dev.reckon.internal.support.Clocks;
import io.kubernetes.client.openapi.models.V1CustomResourceDefinition;
import io.kubernetes.client.openapi.models.V1MutatingWebhookConfiguration;
import io.kubernetes.client.openapi.models.V1ValidatingWebhookConfiguration;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the {@code caBundle} of the configurations and CRDs current, and with a URL, registers the hooks in them. */
final class Registration {
    static final KindId CRD = KindId.of(V1CustomResourceDefinition.class);

    /** One object, and the patch that registers the hooks in it. */
    private record Target(KindId kind, Ref ref, Feed feed, JsonObject patch) {}

    /**
     * How often in a row someone else has replaced our authorities in one object.
     *
     * @param at when we last put them back
     */
    private record Rivalry(int rounds, long at) {
        private static final Backoff BACKOFF = new Backoff(Duration.ofSeconds(2), Duration.ofMinutes(5));
        private static final int FREE_ROUNDS = 2;

        Rivalry next(long now) {
            return new Rivalry(now - at > BACKOFF.max().multipliedBy(2).toNanos() ? 1 : rounds + 1, now);
        }

        boolean forbidsWriteAt(long now) {
            return rounds >= FREE_ROUNDS
                    && now - at < BACKOFF.after(rounds - FREE_ROUNDS + 1).toNanos();
        }
    }

    private final List<Target> targets = new ArrayList<>();
    // Registered once, so that two runs with different URLs do not fight.
    private final Set<Target> unregistered = new HashSet<>();
    private final Map<Target, Rivalry> rivalries = new HashMap<>();
    private final @Nullable String url;
    private final boolean registers;
    private final String identity;
    private final String namespace;
    private final Clocks clocks;
    private final ObjectWriter writer;

    /**
     * @param url null if the server comes through a Service, so that the manifests register the hooks
     * @param namespace the one that this application runs in
     */
    Registration(
            WebhookManifests manifests,
            @Nullable String url,
            String namespace,
            KubeCluster cluster,
            ObjectWriter writer,
            Feed.Listener listener) {
        this.url = url;
        this.registers = url != null;
        this.identity = Settings.HOST + " in the namespace " + namespace;
        this.namespace = namespace;
        this.clocks = cluster.clocks();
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
        String contested = null;
        for (Target target : targets) {
            StoredObject stored = target.feed().get(target.ref());
            if (stored == null && (!registers || target.kind().equals(CRD))) {
                missing.add(target.kind().describe(target.ref()));
                continue;
            }
            if (stored != null && (isAnothersConversion(stored) || isSuspended(stored))) {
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
                if (!register && isContested(target, requireNonNull(stored), authorities)) {
                    contested = rivalOf(stored);
                    continue;
                }
                JsonObject patch = register ? target.patch().deepCopy() : hooksOf(requireNonNull(stored));
                clients(patch)
                        .filter(client -> !bundle.isEmpty())
                        .forEach(client -> client.addProperty("caBundle", bundle));
                Trees.ensure(patch, "metadata", "annotations").addProperty(Marks.REGISTERED_BY, identity);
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
        } else if (contested != null) {
            throw new IllegalStateException(contested);
        }
        return inLine;
    }

    /**
     * A CRD has one conversion, however many installations share it. That is served by the one whose Service it names.
     */
    private boolean isAnothersConversion(StoredObject stored) {
        JsonObject client = Trees.object(stored.tree("spec"), "conversion", "webhook", "clientConfig");
        return !registers
                && client.has("caBundle")
                && client.has("service")
                && !Trees.text(client, "service", "namespace").equals(namespace);
    }

    private static boolean isSuspended(StoredObject stored) {
        return stored.annotations().containsKey(Marks.SUSPENDED)
                && clients(stored.tree()).findAny().isEmpty();
    }

    /** Returns whether to leave an object alone for now, because someone else keeps putting other authorities in it. */
    private boolean isContested(Target target, StoredObject stored, String authorities) {
        List<JsonObject> clients = clients(stored.tree()).toList();
        // The replicas of one application differ for a moment during a rotation, and still share an authority.
        boolean shared = clients.stream()
                .map(client -> new String(Base64.getMimeDecoder().decode(Trees.text(client, "caBundle")), UTF_8))
                .flatMap(bundle -> Stream.of(bundle.split("(?=-----BEGIN)", -1)))
                .anyMatch(authority -> authority.startsWith("-----BEGIN") && authorities.contains(authority));
        if (shared) {
            return false;
        } else if (url != null
                && clients.stream()
                        .noneMatch(client -> Trees.text(client, "url").startsWith(url + "/"))) {
            // It leads to the other application, whose certificate our authorities would only break.
            return true;
        }
        Rivalry known = rivalries.getOrDefault(target, new Rivalry(0, clocks.nanos()));
        if (known.forbidsWriteAt(clocks.nanos())) {
            return true;
        }
        rivalries.put(target, known.next(clocks.nanos()));
        return false;
    }

    private String rivalOf(StoredObject stored) {
        String signed = stored.annotations().getOrDefault(Marks.REGISTERED_BY, identity);
        String manager = stored.managedFields().stream()
                .filter(entry -> entry.fields().toString().contains("f:caBundle"))
                .map(entry -> "the field manager " + entry.manager())
                .findFirst()
                .orElse("someone who removes it");
        String address = clients(stored.tree())
                .map(client -> Trees.text(client, "url"))
                .filter(text -> !text.isEmpty())
                .map(text -> ", for " + text)
                .findFirst()
                .orElse("");
        return "The caBundle of " + stored + " is also written by " + (signed.equals(identity) ? manager : signed)
                + address + ". Give each application a reckon.webhooks.name of its own, or stop the other writer.";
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
