package dev.reckon.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class KubeIT {
    private final Kube kube = ControlPlane.shared().kube().newNamespace();
    private final Kube impatient = kube.withTimeout(Duration.ofMillis(50));

    @Test
    void appliesSeveralDocumentsAndListsBySelector() {
        kube.apply("""
                {apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {tier: web}}}
                ---
                # nothing
                ---
                {apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {day: 2024-01-02}}
                """);

        assertThat(kube.list("ConfigMap")).map(Json::name).containsExactly("a", "b");
        assertThat(kube.list("configmaps", "tier in (web)")).map(Json::name).containsExactly("a");
        assertThat(kube.in("").list("configmaps")).contains(kube.get("configmaps", "a"));
        assertThat(kube.get("configmaps", "b").text("data.day")).isEqualTo("2024-01-02");
        assertThat(kube.list("deployments.apps")).isEmpty();
    }

    @Test
    void patchesAsTheChosenManagerAndNullRemoves() {
        kube.create(FaultProxyIT.configMap("a"));
        Json patched = kube.as("rival").patch("configmaps", "a", "{data: {k: null, other: x}}");

        assertThat(patched.map("data")).containsOnlyKeys("other");
        assertThat(patched.has("metadata.managedFields[manager=rival].fieldsV1.f:data.f:other"))
                .isTrue();
    }

    @Test
    void readyCountsOnlyAtTheCurrentGeneration() {
        Wiring.installCrds(kube, List.of());
        kube.create("{apiVersion: testkit.reckon.dev/v1, kind: Widget, metadata: {name: w}, spec: {size: 1}}");
        kube.patchStatus(
                "widgets", "w", "{status: {observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]}}");
        assertThat(kube.awaitReady("widgets", "w").number("spec.size")).isEqualTo(1);

        kube.patch("widgets", "w", "{spec: {size: 2}}");
        assertThatThrownBy(() -> impatient.awaitReady("widgets", "w"))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("widgets/w in " + kube.namespace(), "generation: 2", "observedGeneration: 1")
                .hasMessageNotContaining("managedFields");
    }

    @Test
    void failuresNeverQuoteASecret() {
        kube.create("{apiVersion: v1, kind: Secret, metadata: {name: s, annotations: {copy: hunter22}},"
                + " stringData: {password: hunter22}}");

        assertThatThrownBy(() -> impatient.awaitGone("secrets", "s"))
                .hasMessageContaining("password")
                .message()
                .doesNotContain("hunter22", "aHVudGVyMjI");
        assertThatThrownBy(() -> kube.patch("secrets", "s", "{data: {password: 'hunter22!'}}"))
                .isInstanceOf(KubeException.class)
                .message()
                .doesNotContain("hunter22", "aHVudGVyMjI");
        assertThat(kube.list("secrets").toString()).doesNotContain("hunter22", "aHVudGVyMjI");
    }

    @Test
    void mistakesNameTheirCure() {
        assertThatThrownBy(() -> kube.list("gadgets")).hasMessageContaining("installCrds");
        assertThatThrownBy(() -> kube.apply("{apiVersion: x.io/v1, kind: Gadget}"))
                .hasMessageContaining("installCrds");
        assertThatThrownBy(() -> kube.apply("{apiVersion: v1, kind: Pod}")).hasMessageContaining("use create");
        assertThatThrownBy(() -> kube.delete("configmaps", "")).hasMessageContaining("name is empty");
        assertThatThrownBy(() -> Wiring.installCrds(kube, List.of("classpath*:none/*.yaml")))
                .hasMessageContaining("no file matches");
        assertThatThrownBy(() -> kube.get("configmaps", "absent"))
                .isInstanceOfSatisfying(
                        KubeException.class, e -> assertThat(e.status()).isEqualTo(404));
    }
}
