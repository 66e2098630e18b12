package dev.reckon.testkit;

import dev.reckon.internal.spec.OperatorSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What all runs of an exploration share, of either kind. It is filled in before the first of them. */
final class Setting {
    // One control plane serves all, and their operators would take each other's resources.
    private static final Object ONE_AT_A_TIME = new Object();

    final List<Class<?>> sources;
    final List<String> properties = new ArrayList<>();
    final List<String> crds = new ArrayList<>();
    final List<String> ignored = new ArrayList<>();
    final List<Consumer<Kube>> invariants = new ArrayList<>();
    final List<Consumer<Kube>> always = new ArrayList<>();
    final Map<String, Path> programs = new HashMap<>();
    // Those of the application, known once its first replica has started.
    final List<OperatorSpec> operators = new ArrayList<>();

    @Nullable
    Function<Kube, ?> outside;

    int parallelism = 1;
    Duration quiet;
    Duration timeout = Await.DEFAULT_TIMEOUT;

    Setting(List<Class<?>> sources, Duration quiet) {
        this.sources = sources;
        this.quiet = quiet;
    }

    static Consumer<Kube> named(String name, Consumer<Kube> check) {
        return kube -> {
            try {
                check.accept(kube);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError(
                        "the invariant \"" + name + "\" does not hold: "
                                + (e instanceof AssertionError ? e.getMessage() : e),
                        e);
            }
        };
    }

    void parallelism(int runs) {
        if (runs < 1) {
            throw new IllegalArgumentException("The parallelism must be at least 1, not " + runs);
        }
        parallelism = runs;
    }

    /** Runs an exploration, with the CRDs installed and the application's webhooks served. */
    <T> T explore(Supplier<T> exploration) {
        synchronized (ONE_AT_A_TIME) {
            ControlPlane plane = ControlPlane.forExploration();
            Wiring.installCrds(plane.kube(), crds);
            plane.startCollectors();
            try (HookServer hooks = new HookServer(plane)) {
                operators.clear();
                hooks.start(this);
                return exploration.get();
            }
        }
    }

    /** Starts nothing more after a failure, and throws the earliest one once all that is running has cleaned up. */
    <T, R> List<R> inParallel(List<T> inputs, Function<T, R> work) {
        ExecutorService threads = Executors.newFixedThreadPool(parallelism);
        AtomicBoolean failed = new AtomicBoolean();
        try {
            List<CompletableFuture<R>> results = inputs.stream()
                    .map(input -> CompletableFuture.supplyAsync(
                            () -> {
                                if (failed.get()) {
                                    throw new CancellationException();
                                }
                                try {
                                    return work.apply(input);
                                } catch (Throwable e) {
                                    failed.set(true);
                                    throw e;
                                }
                            },
                            threads))
                    .toList();
            CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new))
                    .exceptionally(thrownBelow -> null)
                    .join();
            return results.stream().map(CompletableFuture::join).toList();
        } catch (CompletionException e) {
            if (e.getCause() instanceof AssertionError failure) {
                throw failure;
            }
            throw e;
        } finally {
            threads.shutdown();
        }
    }
}
