package dev.reckon.testkit;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a scenario, in a new namespace with a new operator, and with at most one fault. */
final class Trial implements AutoCloseable {
    private final Setting setting;
    private final List<Consumer<Kube>> steps;
    private final Stage stage;
    private final Footprint footprint;
    private volatile @Nullable Request struck;
    private volatile CompletableFuture<Void> aftermath = CompletableFuture.completedFuture(null);
    private volatile long lastStirred;
    private boolean restored;

    record Clean(List<State> states, List<Request> writes) {}

    Trial(Setting setting, List<Consumer<Kube>> steps) {
        this.setting = setting;
        this.steps = steps;
        this.stage = new Stage(setting);
        this.footprint = stage.footprint;
    }

    Clean runCleanly() {
        return reporting(() -> "Without any fault", () -> {
            stage.begin();
            List<State> states = new ArrayList<>();
            for (Consumer<Kube> step : steps) {
                step.accept(footprint.kube());
                // All other runs are measured against this state, so be doubly sure that it is final.
                awaitSilence(setting.quiet.multipliedBy(2));
                states.add(state());
                stage.checkInvariants();
            }
            return new Clean(states, proxy().writes());
        });
    }

    /** Returns false if the write did not occur this time. */
    boolean run(Injection injection, List<Expectation> expectations) {
        return reporting(() -> headline(injection), () -> {
            stage.begin();
            arm(injection);
            for (int i = 0; i < expectations.size(); i++) {
                steps.get(i).accept(footprint.kube());
                awaitState(expectations.get(i), i + 1);
                if (injection.equals(Injection.restoreAfter(i + 1))) {
                    restore(expectations.get(i), i + 1);
                }
                stage.checkInvariants();
            }
            awaitSilence(setting.quiet);
            Expectation last = expectations.get(expectations.size() - 1);
            State end = state();
            check("harm was done on the way", last.damage(end));
            check("the end state differs from a clean run's", last.differences(end));
            stage.checkInvariants();
            return struck != null || restored;
        });
    }

    @Override
    public void close() {
        try (stage) {
            aftermath.exceptionally(reportedAlready -> null).join();
        }
    }

    private void restore(Expectation expectation, int step) {
        awaitSilence(setting.quiet);
        State before = state();
        restored = true;
        stage.stopOperator();
        footprint.backUpAndRestore();
        stage.startOperator();
        awaitState(expectation, step);
        check("harm was done on the way", expectation.lost(before, state()));
    }

    private void arm(Injection injection) {
        FaultProxy proxy = proxy();
        AtomicInteger seen = new AtomicInteger();
        proxy.always(write -> write.isWrite() && Injection.sortOf(write).equals(injection.sort()))
                .before(write -> {
                    if (seen.incrementAndGet() == injection.occurrence()) {
                        struck = write;
                        strike(injection.fault(), proxy, write);
                    }
                });
    }

    /** Runs before the write goes on, so the rules made here still catch it. */
    private void strike(Injection.Fault fault, FaultProxy proxy, Request write) {
        Predicate<Request> it = write::equals;
        switch (fault) {
            case CONFLICT -> proxy.once(it).fail(409);
            case SERVER_ERROR -> proxy.once(it).fail(500);
            case RESTORE -> throw new IllegalStateException("A restore follows a step, not a write.");
            case RESTART -> proxy.once(it).after(committed -> restart(proxy, committed));
            case CRASH -> {
                proxy.once(it).dropRequest();
                restart(proxy, write);
            }
            // The event would give the outcome away, usually even before the reply is missed.
            case LOST_REPLY -> {
                proxy.once(it).dropReply();
                lag(proxy, write, () -> {});
            }
            case LAGGING_WATCH ->
                lag(proxy, write, () -> {
                    write.suffered("then its watch lagged");
                    footprint.nudge();
                });
        }
    }

    private void restart(FaultProxy proxy, Request write) {
        // Cut off first, as a crash leaves no time for a graceful shutdown's last writes.
        proxy.refuse();
        write.suffered("then restarted");
        inBackground(() -> {
            stage.stopOperator();
            stage.startOperator();
        });
    }

    /** Keeps the write's event back until the operator has done all that it will do without it. */
    private void lag(FaultProxy proxy, Request write, Runnable afterCommit) {
        proxy.holdWatches(write.resource());
        proxy.once(write::equals).after(committed -> {
            afterCommit.run();
            inBackground(() -> {
                Await.within(setting.quiet.multipliedBy(6), () -> proxy.isSilentFor(setting.quiet));
                proxy.releaseWatches(write.resource());
            });
        });
    }

    private void inBackground(Runnable work) {
        aftermath = CompletableFuture.runAsync(
                () -> {
                    work.run();
                    lastStirred = System.nanoTime();
                },
                task -> Await.daemon("fault", task));
    }

    private void awaitState(Expectation expectation, int step) {
        List<String> differences = new ArrayList<>();
        Await.within(setting.timeout, () -> {
            State now = state();
            check("harm was done on the way", expectation.damage(now));
            differences.clear();
            differences.addAll(expectation.differences(now));
            return differences.isEmpty();
        });
        check(
                "the state after step " + step + " still differs from a clean run's after "
                        + Await.text(setting.timeout),
                differences);
    }

    private void awaitSilence(Duration quiet) {
        lastStirred = System.nanoTime();
        boolean silent = Await.within(
                setting.timeout.plus(quiet),
                () -> aftermath.isDone()
                        && System.nanoTime() - lastStirred >= quiet.toNanos()
                        && proxy().isSilentFor(quiet));
        aftermath.join();
        if (!silent) {
            throw new AssertionError("the operator did not fall silent within " + Await.text(setting.timeout)
                    + ". Its requests:" + FaultProxy.describe(proxy().requests(FaultProxy::isNoise)));
        }
    }

    private static void check(String what, List<String> problems) {
        if (!problems.isEmpty()) {
            throw new AssertionError(what + ":\n  "
                    + String.join("\n  ", problems.stream().limit(20).toList()));
        }
    }

    private <T> T reporting(Supplier<String> headline, Supplier<T> run) {
        try {
            return run.get();
        } catch (AssertionError | RuntimeException e) {
            // A broken invariant says more than the wait that ran out because of it.
            Throwable cause = requireNonNullElse(stage.violation(), e);
            String problem = cause instanceof AssertionError ? cause.getMessage() : cause.toString();
            throw new AssertionError(headline.get() + ", " + problem + "\n" + stage.report(), cause);
        }
    }

    private String headline(Injection injection) {
        if (restored) {
            return "With " + injection.fault().phrase + " " + injection.occurrence();
        }
        Request write = struck;
        return write == null
                ? "Before the fault " + injection.id() + " was injected"
                : "With " + injection.fault().phrase + " \"" + write.summary() + "\"";
    }

    private State state() {
        return new State(
                footprint.kube().namespace(), footprint.objects(), footprint.operatorWrites(), footprint.uids());
    }

    private FaultProxy proxy() {
        return stage.proxy();
    }
}
