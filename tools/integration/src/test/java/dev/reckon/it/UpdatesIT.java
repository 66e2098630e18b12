package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.ChildOption;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.Untyped;
import dev.reckon.testkit.Json;
import io.kubernetes.client.openapi.models.V1ClusterRole;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Deployment;
import io.kubernetes.client.openapi.models.V1Role;
import io.kubernetes.client.openapi.models.V1RoleBinding;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A valid declaration gets applied, whatever others and defaults have left on the object. */
class UpdatesIT extends OnACluster {
    @Operator(
            owns = {V1Deployment.class, V1ConfigMap.class, V1Role.class, V1RoleBinding.class, V1ClusterRole.class},
            adoptsFieldsOf = "old-operator")
    static class Broad extends Scripted<Widget> {}

    private final Broad broad = new Broad();

    private static Untyped service(String spec) {
        return Untyped.parse("{apiVersion: v1, kind: Service, metadata: {name: s}, spec: " + spec + "}");
    }

    /** Declares what the spec's text holds. */
    private App runDeclared(ChildOption... options) {
        return run((widget, pass) ->
                pass.with(options).apply(Untyped.parse(widget.spec().text())));
    }

    private static String declaring(String manifest) {
        return "{text: \"" + manifest.replace("\n", " ") + "\"}";
    }

    @Test
    void editedPortIsPutBackAndAnAddedOneStays() {
        run((widget, pass) -> pass.apply(service("{ports: [{name: http, port: 80}]}")));
        readyWidget("a", "{}");

        kube.as("kubectl-edit")
                .patch(
                        "services",
                        "s",
                        "{spec: {sessionAffinity: ClientIP, ports: [{name: extra, port: 9}, {name: http, port: 8080}]}}");

        Json mended = kube.await("services", "s", found -> found.number("spec.ports[name=http].port") == 80);
        assertThat(mended.number("spec.ports[name=extra].port") + mended.text("spec.sessionAffinity"))
                .isEqualTo("9ClientIP");
    }

    @Test
    void defaultThatStandsInTheWayIsRemovedInOneRollOut() {
        runDeclared();
        widget("a", declaring(Manifests.workload("Deployment", "w", "", "args: [old]")));
        kube.await("deployments", "w");
        kube.as("injector")
                .apply(
                        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: w}, spec: {template: {spec: {containers: [{name: sidecar, image: s}]}}}}");

        edit("a", declaring(Manifests.workload("Deployment", "w", "strategy: {type: Recreate}")));

        Json changed = kube.await(
                "deployments", "w", found -> found.text("spec.strategy.type").equals("Recreate"));
        assertThat(changed.has("spec.template.spec.containers[name=sidecar]")).isTrue();
        assertThat(changed.has("spec.template.spec.containers[name=main].args")).isFalse();
        edit("a", declaring(Manifests.workload("Deployment", "w", "")));
        kube.await("deployments", "w", found -> found.text("spec.strategy.type").equals("RollingUpdate"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"kubectl-client-side-apply", "helm", "old-operator", "stranger"})
    void adoptionTakesOverThePreviousToolsFields(String tool) {
        kube.as(tool)
                .create(Manifests.workload(
                        "Deployment", "w", "replicas: 4", "args: [old], readinessProbe: {tcpSocket: {port: 1}}"));
        kube.as(tool).create("{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {precious: kept}}");
        broad.logic = (widget, pass) -> {
            pass.with(ChildOption.ADOPT).apply("c", data("1"));
            pass.with(ChildOption.ADOPT).apply(Manifests.deployment("w", "readinessProbe: {httpGet: {port: 1}}"));
        };
        start(broad);
        widget("a", "{}");

        Json adopted = kube.await("deployments", "w", found -> found.has("metadata.ownerReferences"));
        assertThat(adopted.map("spec.template.spec.containers[0].readinessProbe"))
                .containsKey("httpGet")
                .doesNotContainKey("tcpSocket");
        assertThat(adopted.has("spec.template.spec.containers[0].args")).isEqualTo(tool.equals("stranger"));
        assertThat(adopted.number("spec.replicas")).isEqualTo(4);
        assertThat(kube.get("configmaps", "c").map("data")).containsOnlyKeys("precious", "key");
    }

    @Test
    void replicasThatAreLeftToAnAutoscalerStay() {
        runDeclared();
        widget("a", declaring(Manifests.workload("Deployment", "w", "replicas: 5")));
        kube.await("deployments", "w");

        edit("a", declaring(Manifests.workload("Deployment", "w", "minReadySeconds: 1")));

        assertThat(kube.await("deployments", "w", found -> found.has("spec.minReadySeconds"))
                        .number("spec.replicas"))
                .isEqualTo(5);
    }

    @Test
    void serviceWithAFixedNodePortIsRecreated() {
        String manifest =
                "{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {type: NodePort, clusterIP: 10.0.0.%d, ports: [{port: 80, nodePort: 30007}]}}";
        runDeclared(ChildOption.RECREATE);
        readyWidget("a", declaring(manifest.formatted(21)));

        edit("a", declaring(manifest.formatted(22)));

        kube.await("services", "s", found -> found.text("spec.clusterIP").equals("10.0.0.22"));
    }

    @Test
    void onePortOverTwoProtocolsIsNotWrittenAfterARestart() {
        App first = run((widget, pass) ->
                pass.apply(service("{ports: [{name: tcp, port: 53}, {name: udp, port: 53, protocol: UDP}]}")));
        readyWidget("a", "{}");
        first.close();
        proxy.clearRequests();

        start(script).nudge("a");

        assertThat(proxy.writes()).isEmpty();
    }

    @Test
    void aggregatedRoleLeavesItsRulesToItsController() {
        broad.logic = (widget, pass) -> pass.apply(Untyped.parse(
                "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: " + namespace
                        + "}, rules: [], aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: b}}]}}"));
        App app = start(broad);
        readyWidget("a", "{}");

        kube.as("clusterrole-aggregation-controller")
                .patch("clusterroles", namespace, "{rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]}");

        settle();
        app.nudge("a");
        assertThat(kube.get("clusterroles", namespace).list("rules")).hasSize(1);
    }

    @Test
    void refusalLeadsWithTheFieldAndTheCause() {
        run(
                (widget, pass) -> pass.apply(
                        widget.name().equals("job")
                                ? Manifests.job("j", widget.spec().text())
                                : Untyped.parse(
                                        Manifests.workload(
                                                "StatefulSet",
                                                "db",
                                                "serviceName: a, minReadySeconds: "
                                                        + widget.spec().count()
                                                        + ", volumeClaimTemplates: [{metadata: {name: "
                                                        + widget.spec().text()
                                                        + "}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]"))));
        for (String name : List.of("job", "set")) {
            widget(name, "{text: one, count: 1}");
            awaitNotReady(name, "Waiting");
            edit(name, "{text: two, count: 2}");
        }

        assertThat(awaitNotReady("job", "refuses").text("message"))
                .endsWith("refuses it: spec.template: field is immutable.");
        assertThat(awaitNotReady("set", "refuses").text("message")).contains("refuses it: spec.volumeClaimTemplates: ");
    }

    @Kind(group = "test.reckon.dev", version = "v1")
    static final class Grower extends CustomResource<Void, Widget.Status> {}

    @Operator
    static class Growing extends Scripted<Grower> {}

    @Test
    void statusFollowsACrdThatGainsTheSubresourceAndThenAField() {
        String open = "{type: object, x-kubernetes-preserve-unknown-fields: true}";
        String strict =
                "{type: object, properties: {status: {type: object, properties: {count: {type: integer}, observedGeneration: {type: integer}, conditions: {type: array, items: "
                        + open + "}}}}}";
        kube.installCrds(Crds.of("Grower", false).replace(open, strict));
        Growing operator = new Growing();
        operator.logic = (grower, pass) -> grower.status(
                new Widget.Status("new", grower.getMetadata().getLabels().size()));
        properties.put("reckon.resync", "2s");
        start(operator);
        kube.create("{apiVersion: test.reckon.dev/v1, kind: Grower, metadata: {name: g}}");
        kube.awaitReady("growers", "g");

        kube.installCrds(Crds.of("Grower", true).replace(open, strict));
        eventually(() -> assertThat(
                        kube.request("GET", "/apis/test.reckon.dev/v1", "").toJson())
                .contains("growers/status"));
        kube.patch("growers", "g", "{metadata: {labels: {a: b}}}");
        kube.await("growers", "g", grower -> grower.number("status.count") == 1);
        settle();
        kube.installCrds(Crds.of("Grower", true));

        kube.await("growers", "g", grower -> grower.text("status.echo").equals("new"));
        assertThat(logs.warnings("unknown field \"status.echo\"")).hasSize(1);
    }

    @Test
    void bindingMayComeBeforeItsRoleAndARoleThatMayNotBeGrantedIsNamed() {
        kube.apply("""
        {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: %1$s}, rules: [
          {apiGroups: [test.reckon.dev, apps], resources: ['*'], verbs: ['*']},
          {apiGroups: [''], resources: [configmaps, events], verbs: ['*']},
          {apiGroups: [rbac.authorization.k8s.io], resources: ['*'], verbs: [get, list, watch, create, patch]}]}
        ---
        {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: %1$s},
         roleRef: {kind: ClusterRole, name: %1$s}, subjects: [{kind: ServiceAccount, name: op, namespace: %1$s}]}
        """.formatted(namespace));
        proxy.forwardAs(namespace, "op");
        broad.logic = (widget, pass) -> {
            pass.apply(
                    Untyped.parse(
                            "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: r}, roleRef: {kind: Role, name: r}}"));
            pass.apply(Untyped.parse(
                    "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: r}, rules: [{apiGroups: [''], verbs: [get], resources: ["
                            + widget.spec().text() + "]}]}"));
            pass.apply("other", data("1"));
        };
        start(broad);
        widget("a", "{text: secrets}");
        assertThat(awaitNotReady("a", "not currently held").text("message")).doesNotContain("CustomResourceDefinition");
        kube.await("configmaps", "other");

        edit("a", "{text: configmaps}");

        kube.awaitReady("widgets", "a");
    }

    @Test
    void serversWarningIsLoggedOnceAndShownWithItsWrite() {
        kube.patch("namespaces", namespace, "{metadata: {labels: {pod-security.kubernetes.io/warn: restricted}}}");
        App app = run((widget, pass) -> pass.apply(Untyped.parse(Manifests.workload(
                        "Deployment", "w", "", "args: ['" + widget.spec().count() + "']")
                .replace("main", namespace))));
        widget("a", "{}");
        awaitNotReady("a", "generation 1");
        edit("a", "{count: 1}");
        awaitNotReady("a", "generation 2");

        assertThat(logs.warnings("container \"" + namespace))
                .singleElement()
                .asString()
                .contains("PodSecurity");
        eventually(
                () -> assertThat(app.entry("a").passes().get(0).writes().get(0).toString())
                        .contains("PodSecurity"));
    }

    @Test
    void readinessFollowsKstatus() {
        kube.installCrds(Crds.of("Thing", true));
        Things operator = new Things();
        operator.logic = (widget, pass) -> pass.apply("t", new Thing());
        start(operator);
        readyWidget("a", "{}");

        kube.patchStatus("things", "t", "{status: {conditions: [{type: Reconciling, status: 'True', message: busy}]}}");
        assertThat(awaitNotReady("a", "busy").text("reason")).isEqualTo("ChildNotReady");
        kube.patchStatus("things", "t", "{status: {conditions: [{type: Stalled, status: 'True', message: stuck}]}}");
        assertThat(awaitNotReady("a", "stuck").text("reason")).isEqualTo("ChildFailed");
        kube.patchStatus("things", "t", "{status: {conditions: null, observedGeneration: 0}}");
        awaitNotReady("a", "generation 1");
    }

    @Test
    void surplusPodsAndAReplicaFailureShow() {
        run((widget, pass) ->
                pass.apply(widget.name().equals("set") ? Manifests.statefulSet("db") : Manifests.deployment("w", "")));
        widget("set", "{}");
        widget("web", "{}");
        kube.await("statefulsets", "db");
        kube.await("deployments", "w");

        kube.patchStatus(
                "statefulsets",
                "db",
                "{status: {observedGeneration: 1, replicas: 3, readyReplicas: 3, updatedReplicas: 3}}");
        kube.patchStatus(
                "deployments",
                "w",
                "{status: {observedGeneration: 1, conditions: [{type: ReplicaFailure, status: 'True', reason: FailedCreate, message: exceeded quota}]}}");

        awaitNotReady("set", "2 surplus");
        awaitNotReady("web", "exceeded quota");
    }

    @Kind(group = "test.reckon.dev", version = "v1")
    static final class Thing extends Untyped {}

    @Operator(owns = Thing.class)
    static class Things extends Scripted<Widget> {}

    @Test
    void selectorThatComparesNumbersAgreesWithTheServer() {
        Map.of("one", "'1'", "two", "'02'", "word", "x")
                .forEach((name, value) -> kube.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name
                        + ", labels: {a: " + value + "}}}"));
        App app = start(script);

        for (String selector : List.of("a>1", "a < 2", "a>0,a<3")) {
            assertThat(app.cluster().listMatching(V1ConfigMap.class, selector))
                    .map(map -> map.getMetadata().getName())
                    .isNotEmpty()
                    .isEqualTo(kube.list("configmaps", selector).stream()
                            .map(Json::name)
                            .toList());
        }
    }
}
