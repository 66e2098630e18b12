package dev.reckon.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Stands between an operator and a {@link ControlPlane}, records every request and injects faults. Point the operator
 * at {@link #kubeconfig()}. It speaks plain HTTP on loopback, asks for no credentials, and forwards as the
 * administrator unless told {@linkplain #forwardAs otherwise}. WebSockets are not relayed.
 *
 * <p>Watch faults name a resource by its plural, such as {@code pods}, or {@link #ALL}.
 */
public final class FaultProxy implements AutoCloseable {
    /** Stands for every resource. */
    public static final String ALL = "*";

    private static final int SHOWN = 60;

    private final ControlPlane plane;
    private final Relay relay;
    private final Path kubeconfig;

    private FaultProxy(ControlPlane plane) {
        this.plane = plane;
        relay = new Relay(plane.api());
        kubeconfig = kubeconfig("default");
    }

    /** Starts a proxy on a free loopback port. */
    public static FaultProxy start(ControlPlane plane) {
        return new FaultProxy(plane);
    }

    /** The proxy's address. */
    public URI url() {
        return URI.create("http://" + Ports.HOST + ":" + relay.port());
    }

    /** A kubeconfig file that leads through this proxy. */
    public Path kubeconfig() {
        return kubeconfig;
    }

    /** As {@link #kubeconfig()}, with its context in this namespace. */
    public Path kubeconfig(String namespace) {
        return plane.writeKubeconfig("proxy", Map.of("server", url().toString()), Map.of("token", "unused"), namespace);
    }

    /** As {@link ControlPlane#kubeconfigSecret(String)}, through this proxy and with a namespace for its context. */
    public String kubeconfigSecret(String name, String namespace) {
        try {
            return ControlPlane.secret(name, Files.readString(kubeconfig(namespace)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Forwards later requests as this service account, which is created if it is missing. */
    public FaultProxy forwardAs(String namespace, String serviceAccount) {
        relay.token = plane.serviceAccountToken(namespace, serviceAccount);
        return this;
    }

    /** The requests so far, in order of arrival. */
    public List<Request> requests() {
        return requests(request -> true);
    }

    /** The requests so far that match. */
    public List<Request> requests(Predicate<Request> matches) {
        return relay.requests.stream().filter(matches).toList();
    }

    /** The requests so far that are {@linkplain Request#isWrite() writes}, whether or not they succeeded. */
    public List<Request> writes() {
        return requests(Request::isWrite);
    }

    /**
     * Fails unless the writes so far are exactly these, in this order. Each is written as {@link Request#toString()}
     * prints it, such as {@code patch pages/home/status 200}, where {@code *} stands for any text.
     */
    public void assertWrites(String... expected) {
        List<Request> writes = writes();
        boolean same = writes.size() == expected.length;
        for (int i = 0; same && i < expected.length; i++) {
            same = writes.get(i).toString().matches(Pattern.quote(expected[i]).replace("*", "\\E.*\\Q"));
        }
        if (!same) {
            throw new AssertionError(
                    "Expected the writes:\n  " + String.join("\n  ", expected) + "\nbut they were:" + describe(writes));
        }
    }

    /** Forgets the requests so far. They are kept with their bodies, so a long run should call this now and then. */
    public void clearRequests() {
        relay.requests.clear();
    }

    /** Waits up to 30 s until a matching request has a status, and returns the first such. Earlier ones count. */
    public Request awaitRequest(Predicate<Request> matches) {
        Predicate<Request> answered = request -> request.status() != 0 && matches.test(request);
        Await.until(
                "a matching request",
                Await.DEFAULT_TIMEOUT,
                () -> !requests(answered).isEmpty(),
                () -> "There were:" + describe(requests()));
        return requests(answered).get(0);
    }

    /** Waits up to 30 s until a watch of this resource is open, and returns its request. */
    public Request awaitWatch(String resource) {
        return Await.value(
                        "a watch of " + resource,
                        Await.DEFAULT_TIMEOUT,
                        () -> openWatches(resource),
                        open -> !open.isEmpty(),
                        none -> "These are open:" + describe(openWatches(ALL)))
                .get(0);
    }

    /** The requests of the watches of this resource that are open now. */
    public List<Request> openWatches(String resource) {
        return relay.watches.open(resource);
    }

    /**
     * Waits, for up to 30 s more than {@code quiet}, until no request has been made for that long, counting from now at
     * the earliest. Watches and Leases do not count. A lagging event that is still to come does.
     */
    public void awaitSilence(Duration quiet) {
        awaitSilence(quiet, FaultProxy::isNoise);
    }

    /** As {@link #awaitSilence(Duration)}, counting only the requests that match, such as {@code Request::isWrite}. */
    public void awaitSilence(Duration quiet, Predicate<Request> counts) {
        awaitSilence(quiet, counts, Await.DEFAULT_TIMEOUT);
    }

    /** Fails if any request arrives during the coming period. Watches and Leases do not count. */
    public void assertSilent(Duration period) {
        assertSilent(period, FaultProxy::isNoise);
    }

    /** As {@link #assertSilent(Duration)}, counting only the requests that match. */
    public void assertSilent(Duration period, Predicate<Request> counts) {
        long start = System.nanoTime();
        Predicate<Request> offends = request -> request.arrived() - start >= 0 && counts.test(request);
        if (Await.within(period, () -> !requests(offends).isEmpty())) {
            throw new AssertionError(
                    "Expected silence for " + Await.text(period) + ", but saw:" + describe(requests(offends)));
        }
    }

    /** A rule for the next request that matches. */
    public FaultRule once(Predicate<Request> matches) {
        return times(1, matches);
    }

    /** A rule for every request that matches, until it is closed. */
    public FaultRule always(Predicate<Request> matches) {
        return times(Integer.MAX_VALUE, matches);
    }

    /** A rule for the next {@code count} requests that match. */
    public FaultRule times(int count, Predicate<Request> matches) {
        FaultRule rule = new FaultRule(matches, count, relay.rules::remove);
        relay.rules.add(rule);
        return rule;
    }

    /** Delivers each event this long after the server sent it, on present and future watches. Zero ends the lag. */
    public void lagWatches(String resource, Duration lag) {
        relay.watches.lag(resource, lag);
    }

    /** Keeps back the events of present and future watches, until they are released. */
    public void holdWatches(String resource) {
        relay.watches.hold(resource);
    }

    /** Ends the hold of this name, or with {@link #ALL} every hold, and delivers what was kept back, in order. */
    public void releaseWatches(String resource) {
        relay.watches.release(resource);
    }

    /** The watches that are open now stay open and never deliver again, not even their end. New ones work. */
    public void muteWatches(String resource) {
        relay.watches.mute(resource);
    }

    /** Breaks the connections of the watches that are open now. Events that were kept back are lost. */
    public void cutWatches(String resource) {
        relay.watches.cut(resource);
    }

    /** Ends the watches that are open now with an ERROR event of code 410. Events that were kept back are lost. */
    public void expireWatches(String resource) {
        relay.watches.expire(resource);
    }

    /** Cuts the watches that are open now, and answers the resumption of each with the HTTP status 410. */
    public void expireWatchesByStatus(String resource) {
        for (Request watch : openWatches(resource)) {
            once(request -> request.isWatch()
                            && request.resource().equals(watch.resource())
                            && request.namespace().equals(watch.namespace())
                            && List.of("labelSelector", "fieldSelector").stream()
                                    .allMatch(key -> Objects.equals(
                                            request.query().get(key),
                                            watch.query().get(key))))
                    .fail(410);
        }
        cutWatches(resource);
    }

    /** Breaks all connections, and each new one once its request is recorded, until {@link #resume()}. */
    public void refuse() {
        relay.refusing = () -> true;
        relay.cutConnections();
    }

    /** As {@link #refuse()}, for a period. It returns at once. */
    public void refuseFor(Duration period) {
        long start = System.nanoTime();
        relay.refusing = () -> System.nanoTime() - start < period.toNanos();
        relay.cutConnections();
    }

    /** Ends a refusal. */
    public void resume() {
        relay.refusing = () -> false;
    }

    /**
     * Ends all faults: rules, lags, holds and refusal. Muted watches are cut.
     *
     * @throws AssertionError if a rule's predicate or callback has thrown
     */
    public void clearFaults() {
        relay.rules.clear();
        relay.watches.reset();
        resume();
        rethrow();
    }

    /**
     * Breaks all connections and stops listening.
     *
     * @throws AssertionError if a rule's predicate or callback has thrown, which also broke that request's connection
     */
    @Override
    public void close() {
        relay.close();
        rethrow();
    }

    /** Shows a listener each write that the server carries out, whatever becomes of rules and recorded requests. */
    void onCommit(Consumer<Request> listener) {
        relay.onCommit = listener;
    }

    /** Whether nothing but watches and Leases has been in flight for this long. */
    boolean isSilentFor(Duration quiet) {
        long since = System.nanoTime() - quiet.toNanos();
        return requests(request -> isNoise(request) && request.lastActive() - since >= 0)
                .isEmpty();
    }

    static boolean isNoise(Request request) {
        // An operator keeps asking discovery for a kind that is absent.
        return !request.isWatch()
                && !request.resource().equals("leases")
                && !request.resource().isEmpty();
    }

    static String describe(List<Request> requests) {
        int skipped = Math.max(0, requests.size() - SHOWN);
        return requests.isEmpty()
                ? " none"
                : (skipped > 0 ? "\n  (" + skipped + " earlier ones)" : "")
                        + requests.stream()
                                .skip(skipped)
                                .map(request -> "\n  " + request)
                                .collect(Collectors.joining());
    }

    void awaitSilence(Duration quiet, Predicate<Request> counts, Duration patience) {
        long start = System.nanoTime();
        long[] lastActive = {start};
        Await.until(
                Await.text(quiet) + " of silence",
                patience.plus(quiet),
                () -> {
                    if (relay.watches.isDelivering()) {
                        lastActive[0] = System.nanoTime();
                    }
                    requests(counts).forEach(request -> lastActive[0] = Math.max(lastActive[0], request.lastActive()));
                    return System.nanoTime() - lastActive[0] >= quiet.toNanos();
                },
                () -> "These broke it:" + describe(requests(counts.and(request -> request.lastActive() - start >= 0))));
    }

    private void rethrow() {
        Throwable failure = relay.callbackFailures.poll();
        relay.callbackFailures.clear();
        if (failure != null) {
            throw new AssertionError("A rule of the fault proxy threw " + failure, failure);
        }
    }

    ControlPlane plane() {
        return plane;
    }
}
