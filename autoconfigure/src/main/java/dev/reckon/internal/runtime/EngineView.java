package dev.reckon.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.reckon.Ref;
import dev.reckon.internal.controller.Controller;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.view.LedgerView;
import dev.reckon.internal.view.Overview;
import dev.reckon.internal.view.ResourceDetail;
import dev.reckon.internal.view.ResourceView;
import dev.reckon.internal.view.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The ledger, together with what only the running stages know. */
public final class EngineView implements LedgerView {
    // Each pass that ignores its timeout costs a thread, which only a restart gets back.
    private static final int MOST_STUCK = 100;

    private final Engine engine;

    EngineView(Engine engine) {
        this.engine = engine;
    }

    /** Returns why the replica is not ready; empty if it is. */
    public List<String> problems() {
        List<String> problems = engine.cluster.health().problems();
        if (!engine.isRunning()) {
            return List.of("Reckon is not running.");
        } else if (!problems.isEmpty()) {
            return problems;
        }
        return engine.controllers.values().stream()
                .filter(controller -> !controller.isSynced())
                .map(controller ->
                        "The caches of reconciler " + controller.spec().name() + " are not in sync yet.")
                .toList();
    }

    /** Returns what only a restart can cure. */
    public List<String> defects() {
        List<String> defects = new ArrayList<>();
        engine.threads
                .dead()
                .forEach(name -> defects.add("Thread " + name + " has died; the log has its stack trace."));
        if (stuck() >= MOST_STUCK) {
            defects.add(stuck() + " passes have timed out and never returned.");
        }
        return defects;
    }

    public int stuck() {
        return engine.controllers.values().stream()
                .mapToInt(controller -> controller.history().count(State.STUCK))
                .sum();
    }

    @Override
    public Overview overview() {
        List<String> problems = problems();
        Settings.Election election = engine.settings.election();
        return new Overview(
                engine.leadership.term() != 0,
                election == null ? null : election.lease().toString(),
                engine.elector == null ? null : engine.elector.holder(),
                problems.isEmpty(),
                problems,
                engine.controllers.values().stream().map(Controller::view).toList(),
                engine.cluster.caches().views());
    }

    @Override
    public List<ResourceView> resources() {
        List<ResourceView> resources = new ArrayList<>();
        engine.controllers
                .values()
                .forEach(controller -> controller.history().entries().forEach(entry -> resources.add(entry.view())));
        return resources;
    }

    @Override
    public Optional<ResourceDetail> resource(String reconciler, Ref ref) {
        Controller controller = engine.controllers.get(reconciler);
        if (controller == null) {
            return Optional.empty();
        }
        return Optional.ofNullable(controller.history().find(ref))
                .map(entry -> entry.detail((kind, child) -> requireNonNull(
                                controller.sources().owned().get(kind))
                        .observed(child)
                        .map(StoredObject::version)));
    }
}
