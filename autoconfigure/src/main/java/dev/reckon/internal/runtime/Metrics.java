package dev.reckon.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.reckon.internal.controller.Controller;
import dev.reckon.internal.observe.Meters;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.Loop;
import dev.reckon.internal.view.PassView;
import dev.reckon.internal.view.RequeueReason;
import dev.reckon.internal.view.State;
import dev.reckon.internal.view.Write;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** The engine's meters. No tag takes its value from a resource, and known series exist from the start, at zero. */
final class Metrics implements Meters {
    private static final Duration[] BUCKETS = LongStream.of(
                    1, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 10_000, 60_000, 300_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private record Series(Map<Enum<?>, Counter> counters, Counter conflicts, Timer duration, Timer queueWait) {}

    private record Answer(String verb, int code) {}

    private final MeterRegistry registry;
    private final Engine engine;
    private final Map<String, Series> reconcilers = new HashMap<>();
    private final Map<Answer, Counter> requests = new ConcurrentHashMap<>();
    private final Map<String, Map<Enum<?>, Counter>> watches = new ConcurrentHashMap<>();

    Metrics(MeterRegistry registry, Engine engine) {
        this.registry = registry;
        this.engine = engine;
        engine.controllers.forEach(
                (name, controller) -> reconcilers.put(name, series(Tags.of("reconciler", name), controller)));
        gauge(
                "reckon.leader",
                "1 while this replica may write",
                Tags.empty(),
                () -> engine.leadership.term() == 0 ? 0 : 1);
        gauge(
                "reckon.ready",
                "1 while the caches are in sync and nothing is missing",
                Tags.empty(),
                () -> engine.view().problems().isEmpty() ? 1 : 0);
    }

    @Override
    public void pass(String reconciler, PassView.Result result, long nanos) {
        count(reconciler, result);
        of(reconciler).duration().record(nanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void queueWait(String reconciler, long nanos) {
        of(reconciler).queueWait().record(nanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void requeue(String reconciler, RequeueReason reason) {
        count(reconciler, reason);
    }

    @Override
    public void write(String reconciler, Write.Outcome outcome) {
        count(reconciler, outcome);
        if (outcome == Write.Outcome.CONFLICT) {
            of(reconciler).conflicts().increment();
        }
    }

    @Override
    public void loop(String reconciler, Loop.Type type) {
        count(reconciler, type);
    }

    @Override
    public void request(String verb, int code) {
        requests.computeIfAbsent(
                        new Answer(verb, code),
                        unused -> counter(
                                "reckon.api.requests",
                                "Requests to the API server; code 0 is no answer",
                                Tags.of("verb", verb, "code", String.valueOf(code))))
                .increment();
    }

    @Override
    public void watchStart(String resource) {
        watch(resource);
    }

    @Override
    public void watchRestart(String resource, WatchEnd reason) {
        requireNonNull(watch(resource).get(reason)).increment();
    }

    private Map<Enum<?>, Counter> watch(String resource) {
        return watches.computeIfAbsent(resource, unused -> {
            Tags tags = Tags.of("resource", resource);
            gauge(
                    "reckon.watch.lag.seconds",
                    "For how long the watch has owed a write that is already known",
                    tags,
                    () -> engine.cluster.caches().lagSeconds(resource));
            return counters(
                    "reckon.watch.restarts", "Watches that had to be opened again", tags, "reason", WatchEnd.values());
        });
    }

    private Series series(Tags tags, Controller controller) {
        Map<Enum<?>, Counter> counters = new HashMap<>();
        counters.putAll(counters("reckon.reconciles", "Finished passes", tags, "result", PassView.Result.values()));
        counters.putAll(
                counters("reckon.requeues", "Passes that scheduled another", tags, "reason", RequeueReason.values()));
        counters.putAll(counters(
                "reckon.writes", "Writes, and writes that were not needed", tags, "outcome", Write.Outcome.values()));
        counters.putAll(counters("reckon.loops", "Loops that were detected", tags, "type", Loop.Type.values()));
        gauge("reckon.queue.depth", "Resources that wait for a worker", tags, controller::queueDepth);
        gauge("reckon.workers.busy", "Workers that are running a pass", tags, controller::busyWorkers);
        for (State state : State.values()) {
            gauge(
                    "reckon.resources",
                    "Resources by state",
                    tags.and("state", Texts.lower(state)),
                    () -> controller.history().count(state));
        }
        return new Series(
                counters,
                counter("reckon.conflicts", "Writes that met a 409", tags),
                timer("reckon.reconcile.duration", "How long passes take", tags),
                timer("reckon.queue.wait", "How long resources wait for a worker", tags));
    }

    private Map<Enum<?>, Counter> counters(String name, String description, Tags tags, String tag, Enum<?>[] values) {
        Map<Enum<?>, Counter> counters = new HashMap<>();
        for (Enum<?> value : values) {
            counters.put(value, counter(name, description, tags.and(tag, Texts.lower(value))));
        }
        return counters;
    }

    private Counter counter(String name, String description, Tags tags) {
        return Counter.builder(name).description(description).tags(tags).register(registry);
    }

    private Timer timer(String name, String description, Tags tags) {
        return Timer.builder(name)
                .description(description)
                .tags(tags)
                .serviceLevelObjectives(BUCKETS)
                .register(registry);
    }

    private void gauge(String name, String description, Tags tags, Supplier<Number> value) {
        Gauge.builder(name, value).description(description).tags(tags).register(registry);
    }

    private void count(String reconciler, Enum<?> what) {
        requireNonNull(of(reconciler).counters().get(what)).increment();
    }

    private Series of(String reconciler) {
        return requireNonNull(reconcilers.get(reconciler));
    }
}
