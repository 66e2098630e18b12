package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.internal.client.Locator;
import dev.reckon.internal.codec.Documents;
import dev.reckon.internal.plan.Concern;
import dev.reckon.internal.plan.PlanEngine;
import dev.reckon.internal.plan.PlanReport;
import dev.reckon.internal.plan.PlanRequest;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Clocks;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A plan gives no all-clear to a manifest that kubectl refuses. */
class PlanManifestsIT extends OnACluster {
    @Operator(plannable = true)
    static class Idle implements Reconciler<Widget> {
        @Override
        public void reconcile(Widget widget, Pass pass) {}
    }

    private PlanReport plan(String manifest) {
        PlanEngine engine = new PlanEngine(
                Locator.ofThisMachine(proxy.kubeconfig().toString(), "").client(),
                Settings.ofTest(Set.of(OperatorSpec.of(Idle.class)), List.of()),
                Clocks.system(),
                Thread::new);
        List<PlanRequest.Manifest> manifests =
                List.of(new PlanRequest.Manifest("mine.yaml", Documents.parse(manifest)));
        return engine.plan(
                spec -> new Idle(), List.of(), new PlanRequest("", namespace, "", manifests, namespace), line -> {});
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            test.reckon.dev/v1  | widget  | name: a                | does not serve widget in test.reckon.dev/v1
            test.reckon.dev/v1  | Widgets | name: a                | does not serve Widgets in test.reckon.dev/v1
            test.reckon.dev/v2  | Widget  | name: a                | does not serve Widget in test.reckon.dev/v2
            tests.reckon.dev/v1 | Widget  | name: a                | does not serve Widget in tests.reckon.dev/v1
            test.reckon.dev     | Widget  | name: a                | does not serve Widget in test.reckon.dev
            v1                  | Widget  | name: a                | does not serve Widget in v1
            v1                  | secret  | name: a                | does not serve secret in v1
            apps/v1beta1        | Deployment | name: a             | does not serve Deployment in apps/v1beta1
            test.reckon.dev/v1  | Widget  | nmae: a                | no metadata.name
            v1                  | Secret  | nmae: a                | no metadata.name
            test.reckon.dev/v1  | Widget  | name: a, namespace: A! | cannot name a namespace
            """)
    void manifestThatKubectlRefusesIsRefused(String apiVersion, String kind, String metadata, String cause) {
        PlanReport plan = plan("{apiVersion: %s, kind: %s, metadata: {%s}, stringData: {password: hunter2}}"
                .formatted(apiVersion, kind, metadata));

        assertThat(plan.answer(Set.of(Concern.DELETIONS)).exitCode()).isNotZero();
        assertThat(plan.write(PlanReport.Format.TEXT, false))
                .contains("mine.yaml", cause)
                .doesNotContain("hunter2");
    }

    @Test
    void misspeltMetadataIsNotPassedOver() {
        widget("a", "{}");

        PlanReport plan = plan("{apiVersion: test.reckon.dev/v1, kind: Widget, metadata: {name: a, lables: {a: b}}}");

        assertThat(plan.answer(Set.of(Concern.CHANGES)).exitCode()).isNotZero();
        assertThat(plan.write(PlanReport.Format.TEXT, false)).contains("lables");
    }

    @Test
    void whatKubectlGetPrintsAndAServedKindThatNoReconcilerUsesChangeNothing() {
        for (String manifest :
                List.of(widget("a", "{}").toJson(), "{apiVersion: v1, kind: Service, metadata: {name: a}}")) {
            PlanReport plan = plan(manifest);

            assertThat(plan.answer(Set.of(Concern.CHANGES)).exitCode())
                    .as(plan.write(PlanReport.Format.TEXT, false))
                    .isZero();
        }
    }
}
