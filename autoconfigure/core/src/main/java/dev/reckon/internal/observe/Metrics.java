package dev.reckon.internal.observe;

import static java.util.Objects.requireNonNull;

import dev.reckon.internal.cache.WatchListener;
import dev.reckon.internal.client.RequestListener;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.controller.Controller;
import dev.reckon.internal.reconcile.restarts.RestartPlaces;
import dev.reckon.internal.reconcile.restarts.RestartStage;
import dev.reckon.internal.support.GuardedObservation;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.Loop;
import dev.reckon.internal.view.RequeueReason;
import dev.reckon.internal.view.Result;
import dev.reckon.internal.view.State;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The engine's meters. No tag takes its value from a resource, and known series exist from the start, at zero. */
public final class Metrics implements RequestListener, WatchListener {
    private static final Duration[] BUCKETS = LongStream.of(
                    1, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 10_000, 60_000, 300_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private record Series(Map<Enum<?>, Counter> counters, Counter conflicts, Timer duration, Timer queueWait) {}

    // The application's registry joins at the start: it may depend on beans that inject the engine.
    private final CompositeMeterRegistry registry = new CompositeMeterRegistry();
    private volatile ToDoubleFunction<String> watchLag = resource -> 0;
    private volatile @Nullable List<Runnable> deferred;
    private volatile ObservationRegistry observations = ObservationRegistry.NOOP;
    private final Map<String, Series> reconcilers = new HashMap<>();
    private final Map<String, Map<Integer, Counter>> requests = new ConcurrentHashMap<>();
    private final Map<String, Map<Enum<?>, Counter>> watches = new ConcurrentHashMap<>();

    /** Keeps what is counted from now on until {@link #catchUp}, since a registry that joins later would miss it. */
    public void defer() {
        deferred = new ArrayList<>();
    }

    public synchronized void catchUp() {
        List<Runnable> counts = deferred;
        deferred = null;
        if (counts != null) {
            counts.forEach(Runnable::run);
        }
    }

    /** Makes each request of a pass an observation within that of the pass. */
    public void observeRequests(ObservationRegistry target) {
        observations = target;
    }

    /** Adds the meters of a reconciler. Call it after {@link #reportTo}, and before any pass. */
    public void add(Controller controller, Tally tally) {
        String name = controller.spec().name();
        reconcilers.put(name, series(Tags.of("reconciler", name), controller, tally));
    }

    /** Adds the gauges of the replica as a whole, and reports all meters to a registry from now on. */
    public void reportTo(
            MeterRegistry target,
            BooleanSupplier leader,
            BooleanSupplier ready,
            ToDoubleFunction<String> watchLagSeconds) {
        // First, because Micrometer warns of a registry that joins after the meters.
        registry.add(target);
        watchLag = watchLagSeconds;
        gauge("reckon.leader", "1 while this replica may write", Tags.empty(), () -> leader.getAsBoolean() ? 1 : 0);
        gauge(
                "reckon.ready",
                "1 while the caches are in sync and nothing is missing",
                Tags.empty(),
                () -> ready.getAsBoolean() ? 1 : 0);
    }

    /** Adds the gauges of the staged restarts. Call it after {@link #reportTo}. */
    public void add(RestartPlaces places) {
        String description = "Resources in a staged restart, and those that wait for a place";
        gauge(
                "reckon.restarts",
                description,
                Tags.of("state", "restarting"),
                () -> places.count(RestartStage.RESTARTING));
        gauge("reckon.restarts", description, Tags.of("state", "queued"), () -> places.count(RestartStage.QUEUED));
        gauge(
                "reckon.restarts.oldest.seconds",
                "For how long the oldest staged restart has been under way",
                Tags.empty(),
                places::oldestSeconds);
    }

    void pass(String reconciler, Result result, long nanos) {
        count(reconciler, result);
        of(reconciler).duration().record(nanos, TimeUnit.NANOSECONDS);
    }

    void queueWait(String reconciler, long nanos) {
        of(reconciler).queueWait().record(nanos, TimeUnit.NANOSECONDS);
    }

    void requeue(String reconciler, RequeueReason reason) {
        count(reconciler, reason);
    }

    void write(String reconciler, WriteResult.Outcome outcome) {
        count(reconciler, outcome);
        if (outcome == WriteResult.Outcome.CONFLICT) {
            of(reconciler).conflicts().increment();
        }
    }

    void loop(String reconciler, Loop.Type type) {
        count(reconciler, type);
    }

    @Override
    public void request(String verb, int code) {
        countOrDefer(() -> requests.computeIfAbsent(verb, unused -> new ConcurrentHashMap<>())
                .computeIfAbsent(
                        code,
                        unused -> counter(
                                "reckon.api.requests",
                                "Requests to the API server; code 0 is no answer",
                                Tags.of("verb", verb, "code", String.valueOf(code))))
                .increment());
    }

    @Override
    public GuardedObservation observe(String verb, Supplier<String> action) {
        return observations.isNoop() || observations.getCurrentObservation() == null
                ? GuardedObservation.NONE
                : GuardedObservation.start(() -> Observation.createNotStarted("reckon.request", observations)
                        .contextualName(verb)
                        .lowCardinalityKeyValue("verb", verb)
                        .highCardinalityKeyValue("request", action.get()));
    }

    @Override
    public void watchStarted(String resource) {
        countOrDefer(() -> watch(resource));
    }

    @Override
    public void watchEnded(String resource, End reason) {
        countOrDefer(() -> requireNonNull(watch(resource).get(reason)).increment());
    }

    private void countOrDefer(Runnable count) {
        if (deferred == null || !keep(count)) {
            count.run();
        }
    }

    private synchronized boolean keep(Runnable count) {
        List<Runnable> counts = deferred;
        return counts != null && counts.add(count);
    }

    private Map<Enum<?>, Counter> watch(String resource) {
        return watches.computeIfAbsent(resource, unused -> {
            Tags tags = Tags.of("resource", resource);
            gauge(
                    "reckon.watch.lag.seconds",
                    "For how long the watch has owed a write that is already known",
                    tags,
                    () -> watchLag.applyAsDouble(resource));
            return counters(
                    "reckon.watch.restarts", "Watches that had to be opened again", tags, "reason", End.values());
        });
    }

    private Series series(Tags tags, Controller controller, Tally tally) {
        Map<Enum<?>, Counter> counters = new HashMap<>();
        counters.putAll(counters("reckon.reconciles", "Finished passes", tags, "result", Result.values()));
        counters.putAll(
                counters("reckon.requeues", "Passes that scheduled another", tags, "reason", RequeueReason.values()));
        counters.putAll(counters(
                "reckon.writes",
                "Writes, and writes that were not needed",
                tags,
                "outcome",
                WriteResult.Outcome.values()));
        counters.putAll(counters("reckon.loops", "Loops that were detected", tags, "type", Loop.Type.values()));
        gauge("reckon.queue.depth", "Resources that wait for a worker", tags, controller::queueDepth);
        gauge("reckon.workers.busy", "Workers that are running a pass", tags, controller::busyWorkers);
        for (State state : State.values()) {
            gauge(
                    "reckon.resources",
                    "Resources by state",
                    tags.and("state", Texts.lower(state)),
                    () -> tally.count(state));
        }
        return new Series(
                counters,
                counter("reckon.conflicts", "Writes that met a 409", tags),
                timer("reckon.reconcile.duration", "How long passes take", tags),
                timer("reckon.queue.wait", "How long resources wait for a worker", tags));
    }

    public Map<Enum<?>, Counter> counters(String name, String description, Tags tags, String tag, Enum<?>[] values) {
        Map<Enum<?>, Counter> counters = new HashMap<>();
        for (Enum<?> value : values) {
            counters.put(value, counter(name, description, tags.and(tag, Texts.lower(value))));
        }
        return counters;
    }

    private Counter counter(String name, String description, Tags tags) {
        return Counter.builder(name).description(description).tags(tags).register(registry);
    }

    public Timer timer(String name, String description, Tags tags) {
        return Timer.builder(name)
                .description(description)
                .tags(tags)
                .serviceLevelObjectives(BUCKETS)
                .register(registry);
    }

    public void gauge(String name, String description, Tags tags, Supplier<Number> value) {
        Gauge.builder(name, value).description(description).tags(tags).register(registry);
    }

    private void count(String reconciler, Enum<?> what) {
        requireNonNull(of(reconciler).counters().get(what)).increment();
    }

    private Series of(String reconciler) {
        return requireNonNull(reconcilers.get(reconciler));
    }
}
