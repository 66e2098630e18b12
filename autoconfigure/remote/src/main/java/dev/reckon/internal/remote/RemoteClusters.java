package dev.reckon.internal.remote;

import static java.util.Objects.requireNonNullElse;

import dev.reckon.Remote;
import dev.reckon.internal.client.ApiHealth;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.controller.Controller;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.Family;
import dev.reckon.internal.reconcile.children.Site;
import dev.reckon.internal.runtime.Engine;
import dev.reckon.internal.runtime.Extension;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.ClusterView;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * The connections of an application to other clusters. Each is opened by the first pass that needs it, and closed after
 * the last.
 */
public final class RemoteClusters implements Extension {
    private static final int MOST_SECRETS_SHOWN = 5;

    final Engine engine;
    final WatchClients watches;
    final Executor probes;
    final Executor retries;
    final Executor doubts;
    // By a digest of the kubeconfig. Guarded by this, which is held for memory only.
    private final Map<String, Connection> connections = new HashMap<>();
    private final KubeCluster nowhere;
    private long term;
    private boolean stopped;

    /** Call it once the engine's meters can be added to. */
    public static Extension of(Engine engine) {
        return new RemoteClusters(engine);
    }

    private RemoteClusters(Engine engine) {
        this.engine = engine;
        this.watches = new WatchClients(engine.threads().pool("watch-reader", 4));
        this.probes = engine.threads().pool("cluster", 32);
        this.retries = engine.threads().pool("cluster", 16);
        this.doubts = engine.threads().pool("cluster", 16);
        KubeCluster home = engine.cluster();
        this.nowhere = home.another(
                "",
                new NoTransport(),
                ApiHealth.ofAnotherCluster(home.clocks(), ""),
                engine.settings(),
                engine.threads());
        for (Remote.State state : Remote.State.values()) {
            engine.metrics()
                    .gauge(
                            "reckon.clusters",
                            "Other clusters by state",
                            Tags.of("state", Texts.lower(state)),
                            () -> clusters().stream()
                                    .filter(each -> each.state() == state)
                                    .count());
        }
    }

    @Override
    public void start() {}

    @Override
    public void stop() {
        synchronized (this) {
            stopped = true;
        }
        close(any -> true);
    }

    @Override
    public void tick(long now) {
        // Another replica may write meanwhile, so nothing that is cached outlasts a term.
        boolean newTerm = now != term;
        term = now;
        close(connection -> newTerm || connection.isUnused());
        for (Connection connection : open()) {
            connection.tick();
            Optional.ofNullable(connection.standing().session())
                    .ifPresent(session -> session.cluster.transport().cancelFenced());
        }
    }

    @Override
    public Optional<Family.Factory> familiesOf(Controller controller) {
        return controller.spec().ownsRemotely().isEmpty() ? Optional.empty() : Optional.of(factory(controller));
    }

    /** Several connections to one cluster that stand alike count as one. */
    @Override
    public List<ClusterView> clusters() {
        Map<List<Object>, ClusterView> alike = new HashMap<>();
        for (Connection connection : open()) {
            ClusterView view = connection.view();
            alike.merge(
                    List.of(
                            view.uid() != null ? view.uid() : view.server().isEmpty() ? connection : view.server(),
                            view.state()),
                    view,
                    (one, other) -> new ClusterView(
                            one.server(),
                            one.uid(),
                            Stream.concat(one.secrets().stream(), other.secrets().stream())
                                    .distinct()
                                    .sorted()
                                    .limit(MOST_SECRETS_SHOWN)
                                    .toList(),
                            one.state(),
                            one.cause(),
                            Collections.min(List.of(one.since(), other.since())),
                            one.resources() + other.resources()));
        }
        return alike.values().stream()
                .filter(view -> view.resources() > 0)
                .map(view -> new ClusterView(
                        view.server(),
                        view.uid(),
                        view.secrets().stream().limit(MOST_SECRETS_SHOWN).toList(),
                        view.state(),
                        view.cause(),
                        view.since(),
                        view.resources()))
                .sorted(Comparator.comparing((ClusterView view) -> view.state() == Remote.State.CONNECTED)
                        .thenComparing(view -> view.secrets().toString()))
                .toList();
    }

    Family.Factory factory(Controller controller) {
        return (site, owner, caller, start) -> new Fleet(site, owner, caller, start, this, controller);
    }

    /** Returns a cluster that answers nothing, in which the children of one that cannot be reached are declared. */
    KubeCluster nowhere() {
        return nowhere;
    }

    /**
     * Makes a pass's primary a user of the connection for a kubeconfig, which is opened if need be. It does not wait
     * for it.
     */
    Usage use(Controller controller, Site home, Access access, byte[] kubeconfig) {
        StoredObject primary = home.ownership().owner();
        String key = DigestUtils.sha256Hex(kubeconfig);
        Usage usage = null;
        for (Connection made = null; usage == null; ) {
            synchronized (this) {
                if (stopped) {
                    throw new Fence.Closed("Reckon has stopped.");
                }
                Connection connection = made == null
                        ? connections.get(key)
                        : requireNonNullElse(connections.putIfAbsent(key, made), made);
                if (connection != null) {
                    usage = connection.usageBy(controller);
                    if (!usage.has(primary.ref())) {
                        connections.values().forEach(other -> other.superseded(controller, primary.ref(), access));
                    }
                    home.reads().made().add(usage.add(primary, access));
                }
            }
            // Outside the lock, since it reads a tenant's text.
            made = usage == null ? new Connection(access.nameFor(primary.ref()), kubeconfig, this) : null;
        }
        usage.connection.tick();
        return usage;
    }

    private synchronized List<Connection> open() {
        return List.copyOf(connections.values());
    }

    private void close(Predicate<Connection> due) {
        List<Connection> closing = new ArrayList<>();
        synchronized (this) {
            connections.values().removeIf(connection -> due.test(connection) && closing.add(connection));
        }
        closing.forEach(Connection::close);
    }
}
