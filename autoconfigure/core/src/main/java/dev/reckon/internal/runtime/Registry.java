package dev.reckon.internal.runtime;

import dev.reckon.ReconcilerRegistry;
import dev.reckon.Ref;
import dev.reckon.internal.controller.Controller;
import dev.reckon.internal.coordination.Leadership;
import java.util.Collections;
import java.util.Map;
import java.util.Set;

/** The {@link ReconcilerRegistry} bean. */
final class Registry implements ReconcilerRegistry {
    private final Map<String, Controller> controllers;
    private final Leadership leadership;

    Registry(Map<String, Controller> controllers, Leadership leadership) {
        this.controllers = controllers;
        this.leadership = leadership;
    }

    @Override
    public Set<String> names() {
        return Collections.unmodifiableSet(controllers.keySet());
    }

    @Override
    public boolean isLeader() {
        return leadership.term() != 0;
    }

    @Override
    public boolean enqueue(String reconciler, Ref resource, String reason) {
        return controller(reconciler).enqueue(resource, reason);
    }

    @Override
    public boolean pause(String reconciler, Ref resource) {
        return controller(reconciler).pause(resource, true);
    }

    @Override
    public boolean resume(String reconciler, Ref resource) {
        return controller(reconciler).pause(resource, false);
    }

    private Controller controller(String name) {
        Controller controller = controllers.get(name);
        if (controller == null) {
            throw new IllegalArgumentException(
                    "There is no reconciler named \"" + name + "\". Use one of " + names() + ".");
        }
        return controller;
    }
}
