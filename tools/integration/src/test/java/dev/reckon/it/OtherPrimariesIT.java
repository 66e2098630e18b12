package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.annotations.SerializedName;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.Ref;
import dev.reckon.Untyped;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1Condition;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Deployment;
import io.kubernetes.client.openapi.models.V1Namespace;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Secret;
import io.kubernetes.client.util.ModelMapper;
import java.util.ArrayList;
import java.util.List;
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

    @Operator(owns = V1ConfigMap.class, selectors = @Operator.Selector(kind = V1Namespace.class, labels = "furnish"))
    static class NamespaceOperator extends Scripted<V1Namespace> {}

    @Test
    void clusterScopedPrimaryOwnsNamespacedChildrenByReference() {
        NamespaceOperator operator = new NamespaceOperator();
        operator.logic = (primary, pass) -> {
            pass.apply(V1ConfigMap.class, new Ref(Ref.of(primary).name(), "welcome"), () -> data("1"));
            pass.event("Furnished", namespace);
        };
        start(operator);
        String uid = kube.patch("namespaces", namespace, "{metadata: {labels: {furnish: 'yes'}}}")
                .uid();

        assertThat(kube.await("configmaps", "welcome").text("metadata.ownerReferences[0].uid"))
                .isEqualTo(uid);
        kube.in("default")
                .awaitList(
                        "events",
                        events -> events.stream()
                                .anyMatch(event -> event.text("message").equals(namespace)));
        proxy.assertWrites("apply configmaps/welcome 201");
    }

    /** Shaped as the official generator makes them: plain fields, and lists that start empty. */
    static final class Generated implements KubernetesObject {
        static final class Status {
            @SerializedName("echo")
            String text;

            Long observedGeneration;
            List<V1Condition> conditions = new ArrayList<>();
        }

        String apiVersion;
        String kind;
        V1ObjectMeta metadata;
        Status status;

        @Override
        public String getApiVersion() {
            return apiVersion;
        }

        @Override
        public String getKind() {
            return kind;
        }

        @Override
        public V1ObjectMeta getMetadata() {
            return metadata;
        }
    }

    @Operator
    static class GeneratedOperator extends Scripted<Generated> {}

    @Test
    void generatedClassMayReplaceItsWholeStatusAndStillSettles() {
        ModelMapper.addModelMap("test.reckon.dev", "v1", "Widget", "widgets", true, Generated.class);
        GeneratedOperator operator = new GeneratedOperator();
        operator.logic = (generated, pass) -> {
            generated.status = new Generated.Status();
            generated.status.text = "x";
        };
        App app = start(operator);
        assertThat(readyWidget("a", "{unknown: kept}").text("status.echo")).isEqualTo("x");
        app.nudge("a");

        proxy.assertWrites("patch widgets/a/status 200");
    }
}
