package dev.reckon.testkit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Serves the application's webhooks during a whole exploration. A hook is registered for the cluster, and the runs'
 * operators come and go, so this is a replica of its own. It stays a standby, and so reconciles nothing.
 */
final class HookServer implements AutoCloseable {
    private static final String LEASE = "reckon-exploration";
    private static final List<String> HOOKS = List.of("Defaulter", "Validator", "Converter");

    private final ControlPlane plane;
    private final TestWebhooks webhooks;
    private final Incarnation replica;

    HookServer(ControlPlane plane) {
        this.plane = plane;
        this.webhooks = new TestWebhooks(plane.kube());
        this.replica = new Incarnation(plane, write -> {});
    }

    void start(Setting setting) {
        plane.kube()
                .apply("{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: " + LEASE
                        + "}, spec: {holderIdentity: exploration, leaseDurationSeconds: 864000}}");
        Map<String, Object> standby = new HashMap<>(webhooks.properties());
        standby.putAll(Map.of(
                "reckon.leader-election.enabled",
                true,
                "reckon.leader-election.lease-name",
                LEASE,
                "reckon.leader-election.namespace",
                "default",
                "reckon.leader-election.lease-duration",
                "10d"));
        List<String> properties = new ArrayList<>(setting.properties);
        properties.add("reckon.testkit.namespace=default");
        replica.start(setting, standby, properties, "");
        setting.operators.addAll(replica.engine().settings().reconcilers().keySet());
        if (HOOKS.stream().noneMatch(hook -> replica.hasBeanOf("dev.reckon.webhook." + hook))) {
            replica.close();
        }
    }

    @Override
    public void close() {
        // In this order, since a replica that still runs would register its hooks again.
        try {
            replica.close();
        } finally {
            webhooks.unregister();
        }
    }
}
