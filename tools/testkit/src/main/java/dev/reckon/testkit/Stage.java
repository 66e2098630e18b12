package dev.reckon.testkit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Where one run of an exploration takes place: a new namespace, simulated workloads, and an operator of its own. */
final class Stage implements AutoCloseable {
    private static final Duration LULL = Duration.ofMillis(100);

    final Footprint footprint;
    private final Setting setting;
    private final WorkloadSimulator simulator;
    private final List<Incarnation> lives = new CopyOnWriteArrayList<>();
    private volatile @Nullable AssertionError violation;

    Stage(Setting setting) {
        this.setting = setting;
        footprint = new Footprint(ControlPlane.forExploration().kube().withTimeout(setting.timeout));
        simulator = simulatorFor(kube().namespace());
    }

    void begin() {
        startOperator();
        if (!setting.always.isEmpty()) {
            // A real Pod takes a while. One that is ready at once would hide that the operator did not wait for it.
            simulator.pace(() -> Await.within(LULL.multipliedBy(20), () -> proxy().isSilentFor(LULL)));
        }
        setting.programs.forEach(simulator::run);
        simulator.automatic();
    }

    void startOperator() {
        Incarnation life = new Incarnation(ControlPlane.forExploration(), this::operatorWrote);
        lives.add(life);
        List<String> properties = new ArrayList<>(setting.properties);
        properties.add("reckon.testkit.namespace=" + kube().namespace());
        // A crashed leader would keep its Lease, and so its successor idle, for many seconds.
        life.start(
                setting,
                Map.of("reckon.leader-election.enabled", false, "reckon.webhooks.enabled", false),
                properties,
                setting.parallelism > 1 ? kube().namespace() : "");
    }

    void stopOperator() {
        lives.get(lives.size() - 1).close();
    }

    boolean isOperatorAtWork() {
        return lives.get(lives.size() - 1).isAtWork();
    }

    WorkloadSimulator simulator() {
        return simulator;
    }

    WorkloadSimulator simulatorFor(String namespace) {
        WorkloadSimulator other = new WorkloadSimulator(ControlPlane.forExploration()
                .kube()
                .withTimeout(setting.timeout)
                .in(namespace));
        other.giveHeadStart(Duration.ofHours(1));
        return other;
    }

    Kube kube() {
        return footprint.kube();
    }

    /** That of the operator's present life. */
    FaultProxy proxy() {
        return lives.get(lives.size() - 1).proxy;
    }

    String report() {
        return footprint.report(
                lives.stream().flatMap(life -> life.proxy.writes().stream()).toList());
    }

    /** Returns how an invariant that must always hold was first broken, if one was. */
    @Nullable
    AssertionError violation() {
        return violation;
    }

    void checkInvariants() {
        AssertionError broken = violation;
        if (broken != null) {
            throw broken;
        }
        setting.invariants.forEach(invariant -> invariant.accept(kube()));
    }

    @Override
    public void close() {
        try (simulator) {
            lives.forEach(Incarnation::close);
        } finally {
            footprint.remove(() -> {});
        }
    }

    /** It runs before the operator hears of the outcome, so no later write of that pass can hide this one. */
    private synchronized void operatorWrote(Request write) {
        footprint.operatorWrote(write);
        try {
            if (violation == null) {
                setting.always.forEach(invariant -> invariant.accept(kube()));
            }
        } catch (AssertionError e) {
            violation = new AssertionError("after \"" + write.summary() + "\", " + e.getMessage(), e);
        }
    }
}
