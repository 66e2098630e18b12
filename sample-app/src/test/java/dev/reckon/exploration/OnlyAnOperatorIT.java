package dev.reckon.exploration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reckon.testkit.Kube;
import dev.reckon.testkit.ReckonTest;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.apis.CoreV1Api;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

@ReckonTest(classes = FaultyOperators.NewUuidOnEveryPass.class)
class OnlyAnOperatorIT {
    @Test
    void runsWithoutAnApplicationClass(Kube kube) {
        kube.apply("{apiVersion: samples.reckon.dev/v1, kind: Page, metadata: {name: home}, spec: {html: hello}}");

        assertThat(kube.awaitReady("pages", "home").isReady()).isTrue();
    }

    @Test
    void hasOnlyTheRightsThatTheBuildGenerates(Kube kube, @Autowired ApiClient client) throws ApiException {
        CoreV1Api api = new CoreV1Api(client);

        assertThat(api.listNamespacedConfigMap(kube.namespace()).execute().getItems())
                .isEmpty();
        assertThatThrownBy(api.listNamespacedPod(kube.namespace())::execute)
                .hasMessageContaining("cannot list resource");
    }
}
