package dev.reckon.internal.client;

import dev.reckon.internal.model.KindId;
import dev.reckon.internal.support.Clocks;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.NOPLogger;

/** What keeps the operator from working. Each problem is logged once, however many requests run into it. */
public final class ApiHealth {

    private static final long OUTAGE_AFTER = Duration.ofSeconds(1).toNanos();
    private static final long SETTLING = Duration.ofSeconds(15).toNanos();
    // Longer than the retry of a denied pass, which reports the problem again for as long as it lasts.
    private static final long LAPSES_AFTER = Duration.ofSeconds(90).toNanos();
    private static final long NEVER = Long.MIN_VALUE / 2;

    private record Problem(String message, String namespace, long at, boolean logged) {}

    private final Clocks clocks;
    private final String server;
    private final Logger log;
    private final Predicate<KindId> dispensable;
    private final Set<KindId> dispensed = ConcurrentHashMap.newKeySet();
    private final Map<Object, Problem> problems = new ConcurrentHashMap<>();
    private final Set<String> notices = new CopyOnWriteArraySet<>();
    private final Set<String> warned = ConcurrentHashMap.newKeySet();
    private final List<Runnable> onRecovery = new CopyOnWriteArrayList<>();
    private volatile long failingSince = NEVER;
    private volatile long recoveredAt = NEVER;
    private volatile @Nullable Instant outageFrom;
    private volatile @Nullable String outage;
    private volatile long heardAt;

    public ApiHealth(Clocks clocks, String server) {
        this(clocks, server, true);
    }

    private ApiHealth(Clocks clocks, String server, boolean home) {
        this.log = home ? LoggerFactory.getLogger(ApiHealth.class) : NOPLogger.NOP_LOGGER;
        this.dispensable = home ? dispensed::contains : any -> true;
        this.clocks = clocks;
        this.server = server;
        this.heardAt = clocks.nanos();
    }

    /**
     * Returns that of a cluster which the operator can do without. Its problems are those of the resources that use it.
     */
    public static ApiHealth ofAnotherCluster(Clocks clocks, String server) {
        return new ApiHealth(clocks, server, false);
    }

    /** Makes trouble with a kind a problem of the resources that use it, and not of the operator. */
    public void dispenseWith(KindId kind) {
        dispensed.add(kind);
    }

    public boolean canDoWithout(KindId kind) {
        return dispensable.test(kind.whole());
    }

    /** Takes in that the server may have just started. */
    public void unsettle() {
        recoveredAt = clocks.nanos();
    }

    public void onRecovery(Runnable action) {
        onRecovery.add(action);
    }

    /** Returns when the server was last heard from, if that was before an outage that still lasts. */
    public @Nullable Instant silentSince() {
        return isOutage() ? outageFrom : null;
    }

    public boolean isOutage() {
        return outage != null;
    }

    /** Returns whether the server is away or just back. One that is starting gives false 403s and 404s. */
    public boolean isUnsettled() {
        return failingSince != NEVER || clocks.nanos() - recoveredAt < SETTLING;
    }

    public List<String> problems() {
        String away = outage;
        if (away != null) {
            return List.of(away);
        }
        problems.values().removeIf(problem -> clocks.nanos() - problem.at() > LAPSES_AFTER);
        return problems.values().stream()
                .map(Problem::message)
                .distinct()
                .sorted()
                .toList();
    }

    /** Notes that the operator works with a weaker guarantee than it could. It is logged once, and leaves it ready. */
    public void notice(String message) {
        if (notices.add(message)) {
            log.warn("{}", message);
        }
    }

    /** Logs a warning unless it has been logged before. It is not shown on the dashboard. */
    public void warnOnce(String message) {
        if (warned.add(message)) {
            LoggerFactory.getLogger(ApiHealth.class).warn("{}", message);
        }
    }

    public void withdraw(String notice) {
        notices.remove(notice);
    }

    public List<String> notices() {
        return List.copyOf(notices);
    }

    /** Returns the namespaces that have a problem. The empty name stands for one of the operator as a whole. */
    public Set<String> troubledNamespaces() {
        return isOutage()
                ? Set.of("")
                : problems.values().stream().map(Problem::namespace).collect(Collectors.toSet());
    }

    /** Notes a problem under a key of the caller's choice, by which it is cleared. */
    public void report(Object key, String message) {
        report(key, message, "");
    }

    /** As {@link #report(Object, String)}, for a problem that only one namespace has. */
    public synchronized void report(Object key, String message, String namespace) {
        Problem known = problems.get(key);
        boolean logged = known != null && known.logged();
        if (!logged && !isUnsettled()) {
            log.warn(
                    "{} {} until then, and it keeps trying.",
                    message,
                    namespace.isEmpty()
                            ? "The operator is not ready"
                            : "The operator cannot work in the namespace " + namespace);
            logged = true;
        }
        problems.put(key, new Problem(message, namespace, clocks.nanos(), logged));
    }

    public void clear(Object key) {
        Problem cured = problems.remove(key);
        if (cured != null && cured.logged()) {
            log.info("Resolved: {}", cured.message());
        }
    }

    boolean hasProblems() {
        return !problems.isEmpty();
    }

    synchronized void unanswered(ApiFailure failure) {
        if (failingSince == NEVER) {
            failingSince = clocks.nanos();
        } else if (outage == null && clocks.nanos() - failingSince >= OUTAGE_AFTER) {
            outageFrom = clocks.now().minusNanos(silentNanos());
            outage = "The API server at " + server + " does not answer. " + failure.getMessage()
                    + " Check the server and the network.";
            log.warn("{} The operator keeps trying.", outage);
        }
    }

    long silentNanos() {
        return clocks.nanos() - heardAt;
    }

    /** Notes a sign of life that proves no recovery, such as an event that was under way. */
    void heard() {
        heardAt = clocks.nanos();
    }

    void answered() {
        heard();
        if (failingSince == NEVER) {
            return;
        }
        boolean recovered;
        synchronized (this) {
            recovered = outage != null;
            recoveredAt = recovered ? clocks.nanos() : recoveredAt;
            outage = null;
            failingSince = NEVER;
        }
        if (recovered) {
            log.info("The API server at {} answers again.", server);
            onRecovery.forEach(Runnable::run);
        }
    }
}
