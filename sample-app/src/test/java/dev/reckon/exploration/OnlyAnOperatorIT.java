package dev.reckon.exploration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.testkit.Kube;
import dev.reckon.testkit.ReckonTest;
import org.junit.jupiter.api.Test;

@ReckonTest(classes = FaultyOperators.NewUuidOnEveryPass.class)
class OnlyAnOperatorIT {
    @Test
    void runsWithoutAnApplicationClass(Kube kube) {
        kube.apply("{apiVersion: samples.reckon.dev/v1, kind: Page, metadata: {name: home}, spec: {html: hello}}");

        assertThat(kube.awaitReady("pages", "home").isReady()).isTrue();
    }
}
