package dev.reckon.internal.crds;

import com.google.gson.JsonObject;
import dev.reckon.ClusterException;
import dev.reckon.Ref;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.client.Call;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.client.Resource;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.runtime.Engine;
import io.kubernetes.client.openapi.models.V1ClusterRoleBinding;
import io.kubernetes.client.openapi.models.V1Service;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Suspends the conversion of CRDs when its Service is deleted, as at an uninstallation or a rollback. A CRD that calls
 * a missing Service cannot be listed, and so no namespace could be deleted any more.
 */
final class ConversionKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(ConversionKeeper.class);
    private static final Resource SERVICES = Resource.builtIn(V1Service.class);
    private static final Resource BINDINGS = Resource.builtIn(V1ClusterRoleBinding.class);

    private final KubeCluster cluster;
    private final CrdInstaller installer;
    private final List<CrdInstaller.Target> targets;
    private final Ref service;
    private final Semaphore changed = new Semaphore(0);
    private volatile boolean seen;
    private volatile boolean stopped;

    ConversionKeeper(Engine engine, CrdInstaller installer, List<CrdInstaller.Target> targets, Ref service) {
        this.cluster = engine.cluster();
        this.installer = installer;
        this.targets = targets;
        this.service = service;
        cluster.discovery().declare(KindId.info(V1Service.class));
        cluster.caches().open(SERVICES.kind(), service).listen((change, origin) -> {
            seen = true;
            changed.release();
        });
        Feed.Listener onSuspension = (change, origin) -> {
            if (Suspension.awaitsAService(change.latest().tree())) {
                changed.release();
            }
        };
        targets.forEach(target ->
                cluster.caches().open(Resource.CRDS.kind(), target.ref()).listen(onSuspension));
    }

    /** Follows the Service until it is stopped. */
    void run() {
        while (true) {
            changed.acquireUninterruptibly();
            changed.drainPermits();
            if (stopped) {
                return;
            }
            try {
                follow();
            } catch (ClusterException failure) {
                cluster.health().warnOnce("The conversion cannot follow its Service. " + failure.getMessage());
                Fence.sleep(Duration.ofSeconds(2));
                changed.release();
            }
        }
    }

    /** An uninstallation leaves the right to the CRDs for this last look, after which that is given up too. */
    void stop() {
        stopped = true;
        changed.release();
        try {
            if (follow() && !cluster.permissions().allow("update", Resource.LEASES, new Ref(service.namespace(), ""))) {
                Ref binding = new Ref("", service.name().replaceFirst("-webhooks$", "-crds"));
                cluster.transport()
                        .send(Call.delete(BINDINGS, binding, new JsonObject()).optional());
            }
        } catch (ClusterException failure) {
            LOG.debug("Another replica may have been first: {}", failure.getMessage());
        }
    }

    /** Returns whether the Service has gone. */
    private boolean follow() {
        boolean gone = seen && cluster.transport().tryGet(SERVICES, service) == null;
        for (CrdInstaller.Target target : targets) {
            CrdRules rules = target.rules();
            if (gone && installer.edit(target, crd -> rules.converts(crd) ? Suspension.forWantOf(service, crd) : crd)) {
                LOG.info(
                        "The Service {} has gone, so the CRD {} serves only its stored versions until a conversion is installed again.",
                        service,
                        target.ref());
            } else if (!gone && !stopped) {
                // Another installation may have gone.
                installer.edit(target, crd -> Suspension.awaitsAService(crd) ? rules.wanted(crd) : crd);
            }
        }
        return gone;
    }
}
