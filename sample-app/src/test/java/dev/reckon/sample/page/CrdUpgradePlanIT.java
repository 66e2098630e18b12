package dev.reckon.sample.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.reckon.testing.Plan;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.FaultProxy;
import dev.reckon.testkit.Kube;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class CrdUpgradePlanIT {
    @Test
    void planNamesWhatTheNewCrdWouldBreak() throws IOException {
        try (ControlPlane plane = ControlPlane.start()) {
            Kube kube = plane.kube();
            String crd = Files.readString(Path.of("../deploy/generated/crds/pages.samples.reckon.dev.yaml"));
            kube.installCrds(crd.replace("required: [html]", "required: []")
                    .replace("              html:\n", "              size: {type: integer}\n              html:\n"));
            kube.create(
                    "{apiVersion: samples.reckon.dev/v1, kind: Page, metadata: {name: sized}, spec: {html: a, size: 1}}");
            kube.create("{apiVersion: samples.reckon.dev/v1, kind: Page, metadata: {name: empty}, spec: {}}");
            // An account with no right to read CRDs.
            kube.apply("{apiVersion: v1, kind: Namespace, metadata: {name: reckon-sample}}");
            kube.apply(Files.readString(Path.of("../deploy/generated/rbac/rbac.yaml")));
            Path account = plane.serviceAccountKubeconfig("reckon-sample", "reckon-sample");

            await().atMost(Duration.ofSeconds(30))
                    .untilAsserted(() -> assertThatThrownBy(() ->
                                    Plan.of(account, "", new PageOperator()).assertNoDeletions())
                            .hasMessageContainingAll(
                                    "The plan has deletions",
                                    "spec.size of v1 is removed. That data would be lost in default/sized.",
                                    "spec.html of v1 is newly required. That would make invalid default/empty."));

            kube.installCrds(crd);
            await().atMost(Duration.ofSeconds(30))
                    .untilAsserted(() -> assertThat(
                                    Plan.of(account, "", new PageOperator()).toString())
                            .doesNotContain("CRD"));
        }
    }

    @Test
    void planSaysSoIfItCouldNotCompareTheCrd() throws IOException {
        try (ControlPlane plane = ControlPlane.start();
                FaultProxy proxy = FaultProxy.start(plane)) {
            plane.kube()
                    .installCrds(Files.readString(Path.of("../deploy/generated/crds/pages.samples.reckon.dev.yaml")));
            proxy.always(request -> request.target().equals("/apis/samples.reckon.dev"))
                    .fail(404);

            assertThat(Plan.of(proxy.kubeconfig(), "", new PageOperator()).toString())
                    .contains("was not compared");
        }
    }
}
