package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Untyped;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Request;
import dev.reckon.testkit.WorkloadSimulator;
import io.kubernetes.client.custom.Quantity;
import io.kubernetes.client.openapi.models.V1ClusterRoleBinding;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Deployment;
import io.kubernetes.client.openapi.models.V1EmptyDirVolumeSource;
import io.kubernetes.client.openapi.models.V1LabelSelector;
import io.kubernetes.client.openapi.models.V1NetworkPolicy;
import io.kubernetes.client.openapi.models.V1NetworkPolicyIngressRule;
import io.kubernetes.client.openapi.models.V1NetworkPolicySpec;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1ResourceRequirements;
import io.kubernetes.client.openapi.models.V1Secret;
import io.kubernetes.client.openapi.models.V1Service;
import io.kubernetes.client.openapi.models.V1ServicePort;
import io.kubernetes.client.openapi.models.V1ServiceSpec;
import io.kubernetes.client.openapi.models.V1StatefulSet;
import io.kubernetes.client.openapi.models.V1Toleration;
import io.kubernetes.client.openapi.models.V1Volume;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Values that the server rewrites settle, and then cost no request. */
class NoTightLoopIT extends OnACluster {
    // Some no-ops hold only within one second, as managedFields has whole seconds.
    private static final Duration OVER_A_SECOND = Duration.ofMillis(1100);

    @Operator(
            owns = {
                V1ConfigMap.class,
                V1Secret.class,
                V1Pod.class,
                V1Service.class,
                V1Deployment.class,
                V1StatefulSet.class,
                V1ClusterRoleBinding.class,
                V1NetworkPolicy.class
            })
    static class Everything extends Scripted<Widget> {}

    private void declare(Widget widget, Pass pass) {
        String awkward = """
                resources: {requests: {cpu: 1000m, memory: 1024Mi}, limits: {cpu: 1.5, ephemeral-storage: 0.5}}, ports: [{containerPort: 80}],
                env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}], securityContext: {}, args: []""";
        pass.apply(Untyped.parse(Manifests.workload("Deployment", "untyped", "", awkward)));
        pass.apply(Untyped.parse(SidecarInjector.injected("injected")));
        pass.apply(
                Untyped.parse(
                        Manifests.workload(
                                "StatefulSet",
                                "set",
                                "serviceName: a, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}}]")));
        pass.apply(
                Untyped.parse(
                        "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: "
                                + namespace
                                + "}, subjects: [], roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: none}}"));
        pass.apply(
                "ports",
                new V1Service()
                        .spec(new V1ServiceSpec()
                                .selector(Map.of("app", "a"))
                                .addPortsItem(new V1ServicePort().port(80))));
        pass.apply("secret", new V1Secret().putStringDataItem(widget.spec().text(), "value"));
        V1Pod pod = pod(null);
        pod.getSpec()
                .addTolerationsItem(new V1Toleration().key("ours").operator("Exists"))
                .addVolumesItem(new V1Volume().name("scratch").emptyDir(new V1EmptyDirVolumeSource()))
                .getContainers()
                .get(0)
                .resources(new V1ResourceRequirements()
                        .putRequestsItem("cpu", new Quantity("0.5"))
                        .putRequestsItem("memory", new Quantity("1024Mi")));
        pass.apply("pod", pod);
        pass.apply(
                "policy",
                new V1NetworkPolicy()
                        .spec(new V1NetworkPolicySpec()
                                .podSelector(new V1LabelSelector())
                                .addIngressItem(new V1NetworkPolicyIngressRule())));
    }

    @Test
    void rewrittenValuesSettleAndStaySilentAlsoAcrossARestart() throws IOException {
        closing(new SidecarInjector(plane, kube));
        closing(new WorkloadSimulator(kube).automatic());
        Everything operator = new Everything();
        operator.logic = this::declare;
        App app = start(operator);
        readyWidget("a", "{text: old-key}");
        edit("a", "{text: new-key}");
        kube.awaitReady("widgets", "a");
        kube.as("autoscaler").patch("deployments", "untyped", "{spec: {replicas: 7}}");
        kube.await("deployments", "untyped", deployment -> deployment.number("status.availableReplicas") == 7);
        settle();

        for (int i = 0; i < 10; i++) {
            app.nudge("a");
            proxy.assertSilent(OVER_A_SECOND);
        }
        assertThat(proxy.requests(request -> !request.isWatch())).isEmpty();
        app.close();
        start(operator).entry("a");
        assertThat(proxy.requests()).map(Request::verb).doesNotContain("patch", "create", "delete");

        assertThat(kube.get("secrets", "secret").map("data")).containsOnlyKeys("new-key");
        assertThat(kube.get("deployments", "untyped").number("spec.replicas")).isEqualTo(7);
        assertThat(kube.get("deployments", "injected").list("spec.template.spec.containers"))
                .map(each -> each.text("image"))
                .containsExactly("mirror/app", "proxy");
        assertThat(kube.get("pods", "pod").list("spec.tolerations")).hasSize(3);
        assertThat(kube.get("pods", "pod").has("spec.volumes[0].emptyDir")).isTrue();
        assertThat(kube.get("networkpolicies", "policy").list("spec.ingress")).hasSize(1);
    }

    @Test
    void restartMendsWhatChangedWhileTheOperatorWasDown() {
        Everything operator = new Everything();
        operator.logic = this::declare;
        App app = start(operator);
        widget("a", "{text: key}");
        awaitNotReady("a", "Waiting");
        app.close();
        kube.patch("secrets", "secret", "{stringData: {key: tampered}}");
        kube.patch("services", "ports", "{spec: {selector: {app: b}}}");
        Json deployment = kube.get("deployments", "untyped");
        kube.request(
                "PUT",
                "/apis/apps/v1/namespaces/" + namespace + "/deployments/untyped",
                deployment
                        .toJson()
                        .replace("\"memory\":\"1Gi\"", "\"example.com/x\":\"0\"")
                        .replace("\"limits\":{", "\"limits\":{\"example.com/x\":\"0\","));
        kube.delete("networkpolicies", "policy");
        proxy.clearRequests();
        start(operator).entry("a");

        assertThat(proxy.requests(Request::isApply))
                .map(Request::name)
                .containsExactly("untyped", "ports", "secret", "policy");
        assertThat(kube.get("secrets", "secret").text("data.key")).isEqualTo("dmFsdWU=");
        assertThat(kube.get("services", "ports").text("spec.selector.app")).isEqualTo("a");
        assertThat(kube.get("deployments", "untyped")
                        .text("spec.template.spec.containers[0].resources.requests.memory"))
                .isEqualTo("1Gi");
    }

    @Test
    void secretsDigestSaysNothingOfItsValuesYetNewValuesAreApplied() {
        run((widget, pass) -> pass.apply(
                "secret", new V1Secret().putStringDataItem("key", widget.spec().text())));
        readyWidget("a", "{text: one}");
        Map<String, String> annotations = kube.get("secrets", "secret").map("metadata.annotations");
        edit("a", "{text: two}");

        assertThat(kube.await(
                                "secrets",
                                "secret",
                                secret -> secret.text("data.key").equals("dHdv"))
                        .map("metadata.annotations"))
                .isEqualTo(annotations);
    }

    @Test
    void applyWithVersionOneCreatesButNeverUpdates() {
        run((widget, pass) -> pass.apply(widget.name(), data("ours")));
        configMap("taken", "{}");
        readyWidget("free", "{}");
        widget("taken", "{}");
        awaitNotReady("taken", "already exists");

        assertThat(requests("patch", "configmaps"))
                .allMatch(apply -> apply.body().resourceVersion().equals("1"))
                .map(Request::status)
                .containsExactly(201, 409);
    }
}
