package dev.reckon.internal.webhook;

import com.google.gson.JsonObject;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.runtime.Engine;
import dev.reckon.internal.runtime.Extension;
import dev.reckon.internal.spec.InvalidSetupException;
import dev.reckon.internal.support.Threads;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An application's webhooks at work. They run on every replica, and before the caches: the first list may need them.
 */
public final class Webhooks implements Extension {
    private static final Logger LOG = LoggerFactory.getLogger(Webhooks.class);
    private static final Duration TICK = Duration.ofMillis(500);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(2);

    private final WebhookSettings settings;
    private final Engine engine;
    private final KubeCluster cluster;
    private final WebhookServer server;
    private final Function<Boolean, Serving> certificates;
    private final WebhookManifests manifests;
    private final Registration registration;
    private final List<StorageMigration> migrations;
    private final Semaphore changed = new Semaphore(0);
    private final List<Thread> running = new ArrayList<>();
    private volatile @Nullable Serving serving;
    private volatile boolean registered;
    private volatile boolean stopped;

    /**
     * Opens the port.
     *
     * @param bundle gives the certificate, if it comes from an SSL bundle
     */
    public Webhooks(
            WebhookSettings settings,
            Engine engine,
            Function<WebhookSpec, Object> beans,
            Supplier<Serving> bundle,
            List<WebhookListener> listeners) {
        this.settings = settings;
        this.engine = engine;
        this.cluster = engine.cluster();
        WebhookMetrics meters = new WebhookMetrics(settings.hooks(), engine.metrics(), this::remainingSeconds);
        WebhookListener listener = (hook, answer, sender, nanos) -> {
            listeners.forEach(each -> each.reviewed(hook, answer, sender, nanos));
            meters.reviewed(hook, answer, nanos);
        };
        URI url = settings.url();
        String host = url == null
                ? settings.name() + "." + settings.namespace() + ".svc"
                : url.getHost().replaceAll("[\\[\\]]", "");
        Set<String> hosts = new LinkedHashSet<>(List.of(host));
        if (url == null) {
            WebhookManifests.services(settings.hooks(), settings.name())
                    .keySet()
                    .forEach(service -> hosts.add(service + "." + settings.namespace() + ".svc"));
        }
        Hooks hooks = new Hooks(settings.hooks(), beans, cluster);
        try {
            boolean local = settings.address() == null && host.matches("localhost|127\\.[\\d.]+|::1");
            server = new WebhookServer(
                    local
                            ? new InetSocketAddress(host, settings.port())
                            : new InetSocketAddress(settings.address(), settings.port()),
                    hooks,
                    cluster.clocks(),
                    listener);
        } catch (IOException | GeneralSecurityException e) {
            throw new InvalidSetupException(
                    "Cannot serve the webhooks on port " + settings.port() + ": " + e + ".",
                    "Set reckon.webhooks.port to a free one.");
        }
        String address = url == null
                ? null
                : url.toString().replaceFirst("/$", "").replaceFirst(":0(?=/|$)", ":" + server.port());
        manifests = new WebhookManifests(settings.hooks(), settings.name(), settings.namespace(), address, List.of());
        Feed.Listener wake = (change, origin) -> changed.release();
        ObjectWriter writer = cluster.writer(Marks.MANAGER, Fence.OPEN, write -> {}, List.of());
        certificates = settings.certificate() == WebhookSettings.Certificate.SSL_BUNDLE
                ? trusted -> bundle.get()
                : new CertificateSecret(settings, List.copyOf(hosts), cluster, writer, wake)::refresh;
        registration = new Registration(manifests, address, settings.namespace(), cluster, writer, wake);
        ObjectWriter migrator = cluster.writer(Marks.MANAGER, engine::checkLeading, write -> {}, List.of());
        migrations = manifests.conversions().keySet().stream()
                .filter(resource -> settings.migrateStorage())
                .map(resource -> new StorageMigration(resource, cluster, migrator))
                .toList();
    }

    @Override
    public void start() {
        Threads threads = engine.threads();
        running.add(threads.start("webhook-certificate", () -> repeat(this::keepCurrent)));
        running.add(threads.start(
                "webhook-deadlines",
                () -> repeat(() -> {
                    server.cutOffOverdue();
                    Fence.sleep(TICK);
                })));
        if (!migrations.isEmpty()) {
            running.add(threads.start("storage-migration", () -> repeat(this::migrate)));
        }
        LOG.info("Serving the webhooks {} on port {}.", names(), server.port());
    }

    /** The API server goes on calling a Pod for a moment after that has been told to end. */
    @Override
    public void stop() {
        try {
            Fence.sleep(registered ? settings.shutdownDelay() : Duration.ZERO);
        } catch (Fence.Closed interrupted) {
            LOG.debug("The webhooks stop early.");
        }
        stopped = true;
        running.forEach(Thread::interrupt);
        server.stop();
    }

    /** It is ready once it has a certificate, and the API server has had time to learn of it. */
    @Override
    public @Nullable String obstacle() {
        return registered ? null : "The webhooks are not registered yet.";
    }

    public List<String> names() {
        return settings.hooks().stream()
                .map(WebhookSpec::name)
                .distinct()
                .sorted()
                .toList();
    }

    /** Returns the name of its configurations, its Service and its Secret. */
    public String name() {
        return settings.name();
    }

    /** Returns the {@code spec.conversion} of each CRD that it converts, by its name. */
    public Map<String, JsonObject> conversions() {
        return manifests.conversions();
    }

    public int port() {
        return server.port();
    }

    public @Nullable Instant certificateExpiresAt() {
        Serving now = serving;
        return now == null ? null : now.expiresAt();
    }

    public List<MigrationProgress> migrations() {
        return migrations.stream()
                .map(StorageMigration::progress)
                .filter(Objects::nonNull)
                .toList();
    }

    private void repeat(Runnable step) {
        try {
            while (!stopped) {
                step.run();
            }
        } catch (Fence.Closed interrupted) {
            LOG.debug("A thread of the webhooks has stopped.");
        }
    }

    private void keepCurrent() {
        for (boolean trusted = false; !stopped; ) {
            try {
                Serving next = certificates.apply(trusted);
                serving = next;
                server.present(next.certificate());
                trusted = registration.refresh(next.authorities());
                cluster.health().clear(this);
                if (changed.tryAcquire(TICK.toMillis(), TimeUnit.MILLISECONDS)) {
                    changed.drainPermits();
                } else {
                    registered |= trusted;
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return;
            } catch (RuntimeException e) {
                trusted = false;
                boolean race = e instanceof ApiFailure api && api.isRace();
                if (!race && !stopped) {
                    cluster.health().report(this, String.valueOf(e.getMessage()));
                }
                Fence.sleep(race ? Duration.ofMillis(50) : AFTER_FAILURE);
            }
        }
    }

    private void migrate() {
        Fence.sleep(AFTER_FAILURE);
        for (StorageMigration migration : registered && engine.isLeader() ? migrations : List.<StorageMigration>of()) {
            try {
                migration.run(Collections.min(List.of(settings.overlap(), Duration.ofSeconds(10))));
            } catch (RuntimeException e) {
                if (!stopped) {
                    LOG.warn("The storage migration has paused, and will go on from where it was. {}", e.getMessage());
                    Fence.sleep(settings.overlap());
                }
            }
        }
    }

    private long remainingSeconds() {
        Instant end = certificateExpiresAt();
        return end == null ? 0 : Duration.between(cluster.clocks().now(), end).toSeconds();
    }
}
