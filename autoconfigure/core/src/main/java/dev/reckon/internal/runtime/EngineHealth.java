package dev.reckon.internal.runtime;

import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.controller.Controller;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Whether the engine can work, and who leads. */
public final class EngineHealth {
    // Each pass that ignores its timeout costs a thread, which only a restart gets back.
    private static final int MOST_STUCK = 100;

    private final Engine engine;
    private final KubeCluster cluster;

    EngineHealth(Engine engine, KubeCluster cluster) {
        this.engine = engine;
        this.cluster = cluster;
    }

    /** Returns whether it can work, if only in some of its namespaces. */
    public boolean isReady() {
        return isReady(problems());
    }

    /** As {@link #isReady()}, for the problems that it has just given. */
    public boolean isReady(List<String> problems) {
        if (problems.isEmpty()) {
            return true;
        }
        Set<String> troubled = cluster.health().troubledNamespaces();
        return engine.isRunning()
                && !troubled.isEmpty()
                && !troubled.contains("")
                && cluster.caches().watchesBesides(troubled)
                && obstacles().isEmpty()
                && engine.controllers().values().stream().allMatch(Controller::isSynced);
    }

    /** Returns what keeps the replica from working, anywhere. */
    public List<String> problems() {
        if (!engine.isRunning()) {
            return List.of("Reckon is not running.");
        }
        cluster.transport().checkContact();
        List<String> problems = cluster.health().problems();
        problems = problems.isEmpty() ? obstacles() : problems;
        return !problems.isEmpty()
                ? problems
                : engine.controllers().values().stream()
                        .filter(controller -> !controller.isSynced())
                        .map(controller ->
                                "The caches of reconciler " + controller.spec().name() + " are not in sync yet.")
                        .toList();
    }

    /** Returns what only a restart can cure. */
    public List<String> defects() {
        List<String> defects = new ArrayList<>();
        engine.threads()
                .dead()
                .forEach(name -> defects.add("Thread " + name + " has died; the log has its stack trace."));
        if (stuck() >= MOST_STUCK) {
            defects.add(stuck() + " passes have timed out and never returned.");
        }
        return defects;
    }

    public int stuck() {
        return engine.controllers().values().stream()
                .mapToInt(Controller::stuckPasses)
                .sum();
    }

    private List<String> obstacles() {
        return engine.extensions().stream()
                .map(Extension::obstacle)
                .filter(Objects::nonNull)
                .toList();
    }
}
