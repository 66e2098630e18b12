package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reckon.Operator;
import dev.reckon.testing.Plan;
import dev.reckon.testkit.FaultRule;
import dev.reckon.testkit.Kube;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An application with no setting for election, in a Pod and on a workstation. */
class InstalledLeaderIT extends OnACluster {
    @Operator(owns = V1ConfigMap.class, plannable = true)
    static class Installed extends Scripted<Widget> {}

    private final Installed installed = new Installed();
    private final Installed local = new Installed();

    /** Starts one as a Pod would, with a Lease in a namespace of its own that is named after its release. */
    private App install(Installed operator, Kube home) {
        Map<String, Object> own = new HashMap<>(properties);
        own.putAll(Map.of(
                "spring.main.cloud-platform",
                "kubernetes",
                "reckon.leader-election.lease-name",
                "release",
                "reckon.kubeconfig",
                proxy.kubeconfig(home.namespace()).toString()));
        App app = closing(new App(namespace, own, operator));
        eventually(() -> assertThat(app.overview().holder()).isNotNull());
        return app;
    }

    @BeforeEach
    void useTheDefault() {
        properties.remove("reckon.leader-election.ignore-holder");
        properties.put("spring.application.name", namespace);
    }

    @Test
    void onlyOneOfTwoPodsWrites() {
        Kube home = kube.newNamespace();
        install(installed, home);
        App second = install(local, home);

        readyWidget("a", "{}");

        assertThat(second.registry().isLeader()).isFalse();
        assertThat(local.passes).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void workstationDoesNotStartBesideTheLeaderButMayPlanOrInsist(boolean elects) {
        Kube home = kube.newNamespace();
        App leader = install(installed, home);
        readyWidget("a", "{}");
        properties.put("reckon.leader-election.enabled", elects);

        assertThatThrownBy(() -> launch(local))
                .rootCause()
                .hasMessageContainingAll(
                        leader.overview().holder(), home.namespace() + "/release", "ignore-holder=true");
        assertThat(local.passes).hasValue(0);
        Plan.of(proxy.kubeconfig(), namespace, local).assertNoChanges();

        properties.put("reckon.leader-election.ignore-holder", true);
        assertThat(start(local).entry("a").resource().reconciles()).isPositive();
    }

    @Test
    void workstationStartsInOtherNamespacesAndOnceTheLeaderHasStopped() {
        App leader = install(installed, kube.newNamespace());
        properties.put("reckon.namespaces", kube.newNamespace().namespace());
        assertThat(start(local).registry().isLeader()).isTrue();

        leader.close();
        properties.put("reckon.namespaces", namespace);
        assertThat(start(local).registry().isLeader()).isTrue();
    }

    @Test
    void workstationThatStartsDuringAnOutageLooksBeforeItWrites() {
        App leader = install(installed, kube.newNamespace());
        readyWidget("a", "{}");
        FaultRule outage = proxy.always(request -> request.resource().equals("selfsubjectaccessreviews"))
                .fail(500);
        App app = launch(local);
        outage.close();

        eventually(() -> assertThat(app.overview().problems()).anyMatch(line -> line.contains("/release")));
        assertThat(local.passes).hasValue(0);

        leader.close();
        assertThat(app.entry("a").resource().reconciles()).isPositive();
    }

    @Test
    void leaseOfAnEarlierReleaseIsKnownByItsNameUntilItRunsOut() {
        Kube home = kube.newNamespace().as("reckon");
        String lease = "{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: prod-" + namespace
                + "}, spec: {holderIdentity: pod-1, leaseDurationSeconds: 600, renewTime: '%s'}}";
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS).plusNanos(1000);
        home.apply(lease.formatted(now));
        assertThatThrownBy(() -> launch(local)).rootCause().hasMessageContaining("pod-1");

        home.apply(lease.formatted(now.minusSeconds(601)));
        assertThat(start(local).registry().isLeader()).isTrue();
    }

    @Test
    void accountThatMayNotReadLeasesStartsWithNoForbiddenRequest() {
        grantOnly(
                "[{apiGroups: ['', test.reckon.dev], resources: [configmaps, events, widgets, widgets/status], verbs: ['*']}]");
        start(local);

        readyWidget("a", "{}");
        assertThat(proxy.requests(request -> request.resource().equals("leases")))
                .isEmpty();
    }
}
