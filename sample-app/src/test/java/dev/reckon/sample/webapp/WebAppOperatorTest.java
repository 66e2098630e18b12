package dev.reckon.sample.webapp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Resources;
import dev.reckon.testing.OnePass;
import io.kubernetes.client.openapi.models.V1Deployment;
import io.kubernetes.client.openapi.models.V1Job;
import io.kubernetes.client.openapi.models.V1JobCondition;
import io.kubernetes.client.openapi.models.V1JobStatus;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Secret;
import org.junit.jupiter.api.Test;

class WebAppOperatorTest {
    private final V1Secret secret =
            new V1Secret().metadata(new V1ObjectMeta().name("settings")).putStringDataItem("password", "hunter2");
    private final WebApp app = Resources.fromJson(
            "{metadata: {name: shop}, spec: {image: shop, version: '1', replicas: 2, secret: settings, monitoring: true}}",
            WebApp.class);

    private static V1Job completed(V1Job job) {
        return job.status(new V1JobStatus()
                .addConditionsItem(new V1JobCondition().type("Complete").status("True")));
    }

    @Test
    void deploymentWaitsForTheMigration() {
        var result = OnePass.of(new WebAppOperator(), app).given(secret).run();

        assertThat(result.declared())
                .containsExactly("Job shop-migrate-1", "Deployment shop", "Service shop", "ServiceMonitor shop");
        assertThat(result.message()).contains("shop-migrate-1: it has not completed yet");
        assertThat(result.list(V1Deployment.class)).isEmpty();

        V1Job job = result.get(V1Job.class, "shop-migrate-1");
        var second = result.next().given(completed(job)).run();

        assertThat(second.writes()).contains("apply Deployment shop");
        assertThat(second.get(V1Deployment.class, "shop").getSpec().getReplicas())
                .isEqualTo(2);
        assertThat(second.next().without(V1Job.class, "shop-migrate-1").run().writes())
                .isEmpty();
    }

    @Test
    void missingSecretStillGivesAStatus() {
        var result = OnePass.of(new WebAppOperator(), app).run();

        assertThat(result.reason()).isEqualTo("Waiting");
        assertThat(result.writes()).containsExactly("status WebApp shop");
        assertThat(result.primary().status().selector()).isEqualTo("samples.reckon.dev/webapp=shop");
    }

    @Test
    void monitorIsLeftOutWhereItsKindIsAbsentAndPrunedOnceItIsNotWanted() {
        assertThat(OnePass.of(new WebAppOperator(), app)
                        .given(secret)
                        .notServing(ServiceMonitor.class)
                        .run()
                        .declared())
                .doesNotContain("ServiceMonitor shop");

        var first = OnePass.of(new WebAppOperator(), app).given(secret).run();
        WebApp edited = first.primary();
        edited.spec(new WebApp.Spec("shop", "1", 2, "settings", false, null));
        var second = first.next().given(edited).run();

        assertThat(second.writes()).contains("delete ServiceMonitor shop");
        assertThat(second.events()).singleElement().asString().startsWith("Normal Pruned");
        assertThat(second.next().deleting().run().writes()).contains("delete Service shop", "patch WebApp shop");
    }
}
