package dev.reckon.internal.crds;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import dev.reckon.ClusterException;
import dev.reckon.Ref;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Call;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.client.Resource;
import dev.reckon.internal.cluster.Attempts;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.codec.Documents;
import dev.reckon.internal.codec.MergePatch;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.Conditions;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.runtime.Engine;
import dev.reckon.internal.runtime.Extension;
import dev.reckon.internal.spec.InvalidSetupException;
import dev.reckon.internal.webhook.Webhooks;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.io.ClassPathResource;

/** Brings the application's CRDs up to date when it starts. Every replica does, since each write is locked. */
public final class CrdInstaller implements Extension {
    /** The file on the class path in which the manifests plugin lists the CRDs to install. */
    public static final String LIST_FILE = "META-INF/reckon/install/crds.yaml";

    private static final Logger LOG = LoggerFactory.getLogger(CrdInstaller.class);
    private static final Duration RETRY = Duration.ofSeconds(2);
    private static final Duration TO_BE_SERVED = Duration.ofSeconds(10);

    /**
     * How the CRDs are installed.
     *
     * @param takeOver whether one that has come from elsewhere is upgraded too
     * @param namespace where the application runs
     */
    public record Options(boolean takeOver, Map<String, String> annotations, String namespace) {}

    /** One CRD, and the rules for it. */
    record Target(Ref ref, CrdRules rules, boolean converted) {}

    private final Engine engine;
    private final KubeCluster cluster;
    private final Options options;

    private final List<Target> pending = new CopyOnWriteArrayList<>();
    private final Set<Target> deleting = ConcurrentHashMap.newKeySet();
    private final @Nullable ConversionKeeper keeper;
    // The CRDs with several versions, each with its stamp as this replica has left it.
    private final Map<Target, String> versioned = new ConcurrentHashMap<>();
    private volatile boolean stopped;
    private long term;

    /** Makes a first attempt at once, so that no watch has to wait for a CRD. */
    public CrdInstaller(Engine engine, Options options, @Nullable Webhooks webhooks) {
        this.engine = engine;
        this.cluster = engine.cluster();
        this.options = options;

        Map<String, JsonObject> conversions = webhooks == null ? Map.of() : webhooks.conversions();
        JsonObject list = read(LIST_FILE);
        for (String name : Trees.texts(list, "crds")) {
            Shipped shipped = new Shipped(
                    Trees.text(list, "operator"),
                    Trees.text(list, "release"),
                    read("META-INF/reckon/crds/" + name + ".yaml"));
            pending.add(new Target(
                    new Ref("", name),
                    new CrdRules(shipped, conversions.get(name), options.namespace()),
                    conversions.containsKey(name)));
        }
        List<Target> converted = pending.stream().filter(Target::converted).toList();
        this.keeper = webhooks == null || converted.isEmpty()
                ? null
                : new ConversionKeeper(engine, this, converted, new Ref(options.namespace(), webhooks.name()));
        attempt();
    }

    @Override
    public void start() {
        engine.threads().start("crds", () -> {
            while (!stopped && !pending.isEmpty()) {
                Fence.sleep(RETRY);
                attempt();
            }
            if (keeper != null) {
                keeper.run();
            }
        });
    }

    /**
     * While two releases run, each replica that starts decides which versions are served. The one that leads in the end
     * has the last word, unless a later definition has come since its start.
     */
    @Override
    public void tick(long now) {
        if (now != term && now != 0 && engine.elector() != null && !versioned.isEmpty()) {
            engine.threads()
                    .start(
                            "crd-versions",
                            () -> versioned.forEach((target, stamp) -> {
                                try {
                                    edit(
                                            target,
                                            crd -> stampOf(crd).equals(stamp) && !Suspension.awaitsAService(crd)
                                                    ? target.rules().wanted(crd)
                                                    : crd);
                                } catch (ClusterException | IllegalStateException failure) {
                                    LOG.debug(
                                            "The CRD {} stays as the start has left it: {}",
                                            target.ref(),
                                            failure.getMessage());
                                }
                            }));
        }
        term = now;
    }

    @Override
    public void stop() {
        stopped = true;
        if (keeper != null) {
            keeper.stop();
        }
    }

    @Override
    public @Nullable String obstacle() {
        return pending.isEmpty() ? null : "The CRDs are not up to date yet.";
    }

    /** Changes a CRD, which is given as an empty object if there is none. Returns whether it has written. */
    boolean edit(Target target, UnaryOperator<JsonObject> change) {
        return Attempts.untilDone("the CRD " + target.ref(), lost -> {
            StoredObject stored = cluster.transport().tryGet(Resource.CRDS, target.ref());
            JsonObject before = stored == null ? new JsonObject() : stored.tree();
            JsonObject after = change.apply(before.deepCopy());
            JsonObject patch = MergePatch.between(before, after);
            if (patch.isEmpty()) {
                return false;
            }
            // No object has the version 1, so that apply only creates. An apply could not remove what Helm or kubectl
            // has set.
            Trees.ensure(patch, "metadata").addProperty("resourceVersion", stored == null ? "1" : stored.version());
            Call call = stored == null
                    ? Call.apply(Resource.CRDS, target.ref(), patch)
                    : Call.patch(Resource.CRDS, target.ref(), patch);
            cluster.transport().send(call.param("fieldManager", Marks.MANAGER).optional());
            return true;
        });
    }

    private void attempt() {
        List<Target> written = new ArrayList<>();
        for (Target target : List.copyOf(pending)) {
            try {
                if (edit(target, installed -> upgraded(target, installed))) {
                    LOG.info("Installed the CRD {}.", target.ref());
                    written.add(target);
                }
            } catch (ClusterException | IllegalStateException failure) {
                if (!(failure instanceof ApiFailure api && api.is(ApiFailure.Meaning.DENIED))) {
                    cluster.health().report(this, String.valueOf(failure.getMessage()));
                    return;
                }
                cluster.health()
                        .notice("The CRD " + target.ref() + " is not kept up to date. " + failure.getMessage()
                                + " If an administrator installs it, set reckon.crds.install=false.");
            }
            if (!deleting.remove(target)) {
                pending.remove(target);
            }
        }
        cluster.health().clear(this);
        long deadline = cluster.clocks().nanos() + TO_BE_SERVED.toNanos();
        for (Target target : written) {
            while (!isEstablished(target) && cluster.clocks().nanos() < deadline) {
                Fence.sleep(Duration.ofMillis(50));
            }
        }
    }

    private JsonObject upgraded(Target target, JsonObject installed) {
        if (!installed.isEmpty() && !options.takeOver() && !target.rules().isOurs(installed)) {
            cluster.health()
                    .notice(
                            "The CRD " + target.ref()
                                    + " has come from elsewhere, so it is left as it is. If the kind is someone else's, mark its class"
                                    + " @Crd(external = true). If it is yours, set reckon.crds.take-over=true, or crds.takeOver in the chart.");
            return installed;
        }
        if (Trees.at(installed, "metadata", "deletionTimestamp") != null) {
            // It is installed anew once it has gone.
            deleting.add(target);
        }
        JsonObject wanted = target.rules().wanted(installed);
        if (Trees.array(wanted, "spec", "versions").size() > 1
                && !stampOf(wanted).isEmpty()) {
            versioned.put(target, stampOf(wanted));
        }
        options.annotations().forEach(Trees.ensure(wanted, "metadata", "annotations")::addProperty);
        return wanted;
    }

    private static String stampOf(JsonObject crd) {
        return Trees.text(crd, "metadata", "annotations", Marks.INSTALLED);
    }

    private boolean isEstablished(Target target) {
        try {
            StoredObject crd = cluster.transport().tryGet(Resource.CRDS, target.ref());
            return crd != null && Conditions.isTrue(crd.tree("status"), "Established");
        } catch (ClusterException leftToTheWatches) {
            return true;
        }
    }

    private static JsonObject read(String path) {
        try {
            return Documents.parse(new ClassPathResource(path).getContentAsString(UTF_8));
        } catch (IOException e) {
            throw new InvalidSetupException(
                    "reckon.crds.install is true, but the application has no " + path + ".",
                    "Build it with the plugin reckon-manifests, or set that property to false.");
        }
    }
}
