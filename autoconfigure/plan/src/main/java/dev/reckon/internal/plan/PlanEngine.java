package dev.reckon.internal.plan;

import dev.reckon.Reconciler;
import dev.reckon.internal.observe.Metrics;
import dev.reckon.internal.observe.Standing;
import dev.reckon.internal.runtime.Engine;
import dev.reckon.internal.runtime.Extension;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.support.Threads;
import io.kubernetes.client.openapi.ApiClient;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.function.Function;

/** An engine that can never write, and whose client cannot either from then on. */
public final class PlanEngine {
    private final PlannedCluster planned;
    private final Engine engine;

    public PlanEngine(ApiClient client, Settings settings, Clocks clocks, ThreadFactory threadFactory) {
        Threads threads = new Threads(threadFactory);
        Metrics metrics = new Metrics();
        planned = new PlannedCluster(client, settings, clocks, threads, metrics, metrics);
        engine = new Engine(settings, planned.cluster(), threads, metrics, Standing.Keeper.PLAIN);
    }

    /** Returns the engine, whose beans the application may use. It must not be started. */
    public Engine engine() {
        return engine;
    }

    /** Works out what the reconcilers would change. It can be called once. */
    public PlanReport plan(
            Function<OperatorSpec, Reconciler<?>> reconcilers,
            List<Extension> extensions,
            PlanRequest request,
            Consumer<String> progress) {
        return engine.drive(
                reconcilers, extensions, all -> new Planner(planned, engine.settings(), request, progress).run(all));
    }
}
