package dev.reckon.internal.remote;

import static java.util.Objects.requireNonNull;

import dev.reckon.ClusterException;
import dev.reckon.Ref;
import dev.reckon.Remote;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.controller.Controller;
import dev.reckon.internal.spec.InvalidSetupException;
import dev.reckon.internal.support.Backoff;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.ClusterView;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All use of one kubeconfig, whichever Secrets have it. It finds out on threads of its own whether the cluster answers,
 * and asks only when it has a doubt. Its lock is held for memory only.
 */
final class Connection {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
    private static final Duration FIRST_ANSWER = Duration.ofSeconds(10);
    /** How long a cluster that has answered before may take over that. */
    static final Duration PATIENCE = Duration.ofSeconds(4);

    private static final Backoff RETRY = new Backoff(Duration.ofMillis(500), Duration.ofSeconds(8));

    private final String name;
    private final RemoteClusters clusters;
    private final Clocks clocks;
    private final @Nullable SecretKubeconfig config;
    private final long openedAt;
    private final CountDownLatch firstOutcome = new CountDownLatch(1);
    private final Map<Controller, Usage> usages = new ConcurrentHashMap<>();
    private volatile Standing standing = Standing.CONNECTING;
    private volatile Instant since;
    // Used by one probe at a time.
    private @Nullable Session candidate;
    private int failures;
    private long retryAt;
    private boolean probing;
    private boolean closed;

    /** @param name what its first user calls it */
    Connection(String name, byte[] kubeconfig, RemoteClusters clusters) {
        this.name = name;
        this.clusters = clusters;
        this.clocks = clusters.engine.cluster().clocks();
        this.openedAt = clocks.nanos();
        this.since = clocks.now();
        SecretKubeconfig parsed = null;
        try {
            parsed = new SecretKubeconfig(kubeconfig);
        } catch (InvalidSetupException refused) {
            standing = Standing.invalid(String.valueOf(refused.getMessage()));
            firstOutcome.countDown();
        }
        this.config = parsed;
    }

    /** Returns null if it cannot be used. */
    @Nullable
    SecretKubeconfig config() {
        return config;
    }

    String address() {
        return config == null ? "" : config.address();
    }

    Standing standing() {
        return standing;
    }

    Usage usageBy(Controller controller) {
        return usages.computeIfAbsent(controller, same -> new Usage(controller, this));
    }

    void superseded(Controller controller, Ref primary, Access access) {
        Optional.ofNullable(usages.get(controller)).ifPresent(usage -> usage.superseded(primary, access));
    }

    boolean isUnused() {
        return usages.values().stream().allMatch(Usage::isEmpty);
    }

    /** Waits for the outcome of its first attempt, until it has been open for some time. */
    void awaitFirstOutcome(Duration longest) {
        try {
            firstOutcome.await(openedAt + longest.toNanos() - clocks.nanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Fence.Closed("The thread was interrupted while it waited for another cluster.");
        }
    }

    /** Starts a probe if one is due. */
    synchronized void tick() {
        Session session = standing.session();
        if (!probing
                && !closed
                && standing.state() != Remote.State.INVALID
                && clocks.nanos() >= retryAt
                && (session == null || session.takeDoubt())) {
            probing = true;
            // Those that are new, or known to be down, cannot keep the others waiting.
            (session != null ? clusters.doubts : failures == 0 ? clusters.probes : clusters.retries)
                    .execute(this::probe);
        }
    }

    void close() {
        synchronized (this) {
            closed = true;
        }
        Optional.ofNullable(standing.session()).ifPresent(Session::close);
        firstOutcome.countDown();
    }

    ClusterView view() {
        Standing now = standing;
        List<Usage.User> users = usages.values().stream()
                .flatMap(usage -> usage.users().stream())
                .toList();
        return new ClusterView(
                address(),
                now.uid().isEmpty() ? null : now.uid(),
                users.stream()
                        .map(user -> user.access.secret().toString())
                        .distinct()
                        .sorted()
                        .toList(),
                now.state(),
                now.cause(),
                since,
                users.size());
    }

    private void probe() {
        Standing before = standing;
        Standing after = ask(before, requireNonNull(config));
        boolean obsolete;
        synchronized (this) {
            obsolete = closed;
            standing = obsolete ? before : after;
            since = after.state() == before.state() ? since : clocks.now();
            failures = after.session() == null ? failures + 1 : 0;
            retryAt = clocks.nanos() + RETRY.after(failures).toNanos();
            probing = false;
        }
        firstOutcome.countDown();
        if (obsolete) {
            Optional.ofNullable(after.session()).ifPresent(Session::close);
        } else if (!after.equals(before)) {
            Optional.ofNullable(before.session()).ifPresent(Session::close);
            log(before, after);
            usages.values().forEach(Usage::wakeTheOutdated);
        }
    }

    private Standing ask(Standing before, SecretKubeconfig kubeconfig) {
        try {
            Session open = before.session();
            if (open != null && open.identify(PATIENCE).equals(before.uid())) {
                return before;
            }
            Session session =
                    candidate != null ? candidate : new Session(name, kubeconfig, clusters.engine, clusters.watches);
            candidate = session;
            String uid = session.identify(FIRST_ANSWER);
            candidate = null;
            if (before.state() != Remote.State.CONNECTING) {
                session.cluster.health().unsettle();
            }
            session.takeDoubt();
            return new Standing(Remote.State.CONNECTED, "", uid, session);
        } catch (ClusterException failure) {
            Standing worse = before.after(failure, kubeconfig.clean(String.valueOf(failure.getMessage())));
            // A server that is busy is still there. And each new wording of one trouble would cost every primary a
            // pass.
            return (failure.code() == 429 && before.session() != null) || worse.state() == before.state()
                    ? before
                    : worse;
        } catch (InvalidSetupException unusable) {
            return Standing.invalid(kubeconfig.clean(String.valueOf(unusable.getMessage())));
        } catch (RuntimeException mayQuoteIt) {
            return Standing.invalid("Its kubeconfig cannot be used: "
                    + mayQuoteIt.getClass().getSimpleName() + ". Check it with kubectl.");
        }
    }

    private void log(Standing before, Standing after) {
        if (after.session() == null) {
            LOG.warn("The cluster at {} is {}. {}", address(), Texts.lower(after.state()), after.cause());
        } else if (before.state() != Remote.State.CONNECTING) {
            LOG.info("The cluster at {} answers again.", address());
        }
    }
}
