package dev.reckon.dashboard;

import dev.reckon.ClusterException;
import dev.reckon.ReconcilerRegistry;
import dev.reckon.internal.history.LedgerView;
import dev.reckon.internal.history.ResourceView;
import dev.reckon.internal.view.State;
import java.security.Principal;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.web.servlet.function.ServerRequest;
import org.springframework.web.servlet.function.ServerResponse;

/** Reconciles, pauses or resumes one resource, and logs who asked. */
final class Actions {
    static final String PATTERN = Target.PATTERN + "/{action:reconcile|pause|resume}";

    private static final Logger log = LoggerFactory.getLogger(Actions.class);

    private final LedgerView ledger;
    private final ReconcilerRegistry registry;
    private final boolean allowed;

    Actions(LedgerView ledger, ReconcilerRegistry registry, boolean allowed) {
        this.ledger = ledger;
        this.registry = registry;
        this.allowed = allowed;
    }

    ServerResponse perform(ServerRequest request) {
        if (!allowed) {
            throw new Problem(HttpStatus.FORBIDDEN, "Actions are off. Set reckon.dashboard.allow-actions=true.");
        }
        AccessGuard.requireSameOrigin(request.servletRequest());
        Target target = Target.of(request);
        ResourceView resource = target.findIn(ledger).resource();
        String action = request.pathVariable("action");
        String obstacle = obstacleTo(action, resource, registry.isLeader());
        if (obstacle != null) {
            throw new Problem(HttpStatus.CONFLICT, obstacle);
        }
        String who = who(request);
        boolean known;
        try {
            known = switch (action) {
                case "pause" -> registry.pause(target.reconciler(), target.ref());
                case "resume" -> registry.resume(target.reconciler(), target.ref());
                default -> registry.enqueue(target.reconciler(), target.ref(), "on the dashboard, by " + who);
            };
        } catch (ClusterException failure) {
            log.debug("Cannot {} {}", action, target.ref(), failure);
            throw new Problem(
                    HttpStatus.BAD_GATEWAY,
                    (failure.mayHaveLanded() ? "It is not known whether the resource was " : "The resource was not ")
                            + action + "d. " + failure.getMessage());
        }
        if (!known) {
            throw target.unknown();
        }
        log.info("{} asked {} to {} {} {}", who, target.reconciler(), action, resource.kind(), target.ref());
        return ServerResponse.noContent().build();
    }

    /** Returns why an action would be accepted and then do nothing, or null. */
    static @Nullable String obstacleTo(String action, ResourceView resource, boolean leader) {
        if (resource.state() == State.DELETED) {
            return "This resource is deleted, so there is nothing to " + action + ".";
        } else if (resource.state() == State.IGNORED) {
            return "The reconciler does not handle this resource, and writes nothing to it.";
        } else if (!leader && !action.equals("resume")) {
            // Resuming stays possible, so that a pause can be lifted after the leadership has moved.
            return "This replica is on standby and runs no passes. Ask the leader.";
        } else if (resource.pausedByReconciler() && !action.equals("pause")) {
            return "A setting of this resource pauses it. Change that setting to resume it.";
        } else if (!action.equals("reconcile")) {
            return resource.deleting() && action.equals("pause")
                    ? "This resource is being deleted, which a pause would not undo."
                    : null;
        } else if (resource.paused()) {
            return "This resource is paused. Resume it, which also runs a pass.";
        } else if (resource.state() == State.STUCK) {
            return "Its last pass has not returned, and no other can start before that.";
        }
        return resource.reason().equals("RetryAfter") && resource.nextRequeueAt() != null
                ? "The reconciler has asked to wait before the next pass. Only an edit of the spec brings that sooner."
                : null;
    }

    private static String who(ServerRequest request) {
        String address = request.servletRequest().getRemoteAddr();
        return request.principal()
                .map(Principal::getName)
                .map(name -> name + " at " + address)
                .orElse(address)
                .replaceAll("\\p{Cntrl}", "?");
    }
}
