package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.Untyped;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Deployment;
import io.kubernetes.client.openapi.models.V1Secret;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Primaries that are not a custom resource with a status subresource. */
class OtherPrimariesIT extends OnACluster {
    @Kind(group = "test.reckon.dev", version = "v1")
    static final class Flat extends CustomResource<Widget.Spec, Widget.Status> {}

    @Operator
    static class FlatOperator extends Scripted<Flat> {}

    @Operator(owns = V1Secret.class)
    static class ConfigMapOperator extends Scripted<V1ConfigMap> {}

    @Operator
    static class DeploymentOperator extends Scripted<V1Deployment> {}

    @Kind(group = "test.reckon.dev", version = "v1", name = "Widget")
    static final class AnyWidget extends Untyped {}

    @Operator
    static class UntypedOperator extends Scripted<AnyWidget> {}

    @Test
    void withNoStatusSubresourceOnePatchCountsItsOwnGeneration() {
        kube.installCrds(Crds.of("Flat", false));
        FlatOperator operator = new FlatOperator();
        operator.logic = (flat, pass) -> {
            flat.label("seen", "yes");
            flat.status(new Widget.Status(flat.spec().text(), 0));
        };
        App app = start(operator);
        kube.create("{apiVersion: test.reckon.dev/v1, kind: Flat, metadata: {name: a}, spec: {text: x}}");
        assertThat(kube.awaitReady("flats", "a").number("status.observedGeneration"))
                .isEqualTo(2);
        app.nudge("a");
        kube.patch("flats", "a", "{spec: {text: z}}");
        assertThat(kube.awaitReady("flats", "a").text("status.echo")).isEqualTo("z");
        proxy.awaitSilence(QUIET);

        proxy.assertWrites("patch flats/a 200", "patch flats/a 200");
        assertThat(operator.passes).hasValue(3);
    }

    @Test
    void kindWithNoGenerationWakesOnItsContent() {
        ConfigMapOperator operator = new ConfigMapOperator();
        operator.logic = (map, pass) -> {
            pass.apply(
                    map.getMetadata().getName(),
                    new V1Secret().putStringDataItem("key", map.getData().get("key")));
            map.putDataItem("copied", "yes");
        };
        start(operator);
        configMap("a", "{key: one}");
        kube.await("configmaps", "a", map -> map.has("data.copied"));
        configMap("a", "{key: two}");
        kube.await("secrets", "a", secret -> secret.text("data.key").equals("dHdv"));
        proxy.awaitSilence(QUIET);

        assertThat(operator.passes).hasValue(2);
    }

    @Test
    void statusOfABuiltInKindIsLeftAloneUnlessTheReconcilerSetsIt() {
        DeploymentOperator operator = new DeploymentOperator();
        operator.logic = (deployment, pass) -> {
            deployment.getMetadata().putAnnotationsItem("seen", "yes");
            if (deployment.getSpec().getReplicas() == 2) {
                deployment.getStatus().setCollisionCount(7);
            }
        };
        App app = start(operator);
        kube.apply(Manifests.workload("Deployment", "a", ""));
        kube.await("deployments", "a", deployment -> deployment.has("metadata.annotations.seen"));
        proxy.awaitSilence(QUIET);
        proxy.assertWrites("patch deployments/a 200");
        assertThat(app.entry("a").resource().reconciles())
                .as("an annotation moves a Deployment's generation")
                .isEqualTo(1);

        kube.patch("deployments", "a", "{spec: {replicas: 2}}");
        assertThat(kube.await("deployments", "a", each -> each.has("status.collisionCount"))
                        .map("status"))
                .containsOnlyKeys("collisionCount");
    }

    @Test
    void untypedPrimaryGetsStatusAndConditions() {
        UntypedOperator operator = new UntypedOperator();
        operator.logic = (widget, pass) -> widget.fields()
                .put("status", Map.of("big", widget.get("spec", "big").orElseThrow()));
        App app = start(operator);
        assertThat(readyWidget("a", "{big: 9007199254740993}").text("status.big"))
                .isEqualTo("9007199254740993");
        settle();
        app.nudge("a");

        assertThat(proxy.requests()).isEmpty();
        assertThat(kube.get("widgets", "a").isReady()).isTrue();
    }
}
