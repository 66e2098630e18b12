package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Ref;
import dev.reckon.internal.view.State;
import dev.reckon.testkit.Json;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import org.junit.jupiter.api.Test;

/** A pause is stored on the primary. */
class PauseIT extends OnACluster {
    @Kind(group = "test.reckon.dev", version = "v1", name = "Widget")
    static final class Report extends CustomResource<Report.Spec, Void> {
        record Spec(boolean suspend, int count) {}
    }

    @Operator(owns = V1ConfigMap.class)
    static class Suspendable extends Scripted<Report> {
        @Override
        public boolean isPaused(Report report) {
            return report.spec().suspend();
        }
    }

    private static void chain(Widget widget, Pass pass) {
        pass.after(pass.apply("first", data("" + widget.spec().count()))).apply("second", data("1"));
    }

    private Json awaitPaused(String text) {
        return kube.await(
                "widgets",
                "a",
                widget -> widget.condition("Paused").text("message").contains(text));
    }

    @Test
    void registrysPauseOutlastsARestartAndHoldsADeletion() {
        App first = run(PauseIT::chain);
        readyWidget("a", "{}");
        first.registry().pause("script", new Ref(namespace, "a"));
        assertThat(awaitPaused("annotation").map("metadata.annotations")).containsEntry("reckon.dev/paused", "true");
        first.close();
        edit("a", "{count: 1}");
        kube.delete("widgets", "a");
        App second = start(script);

        assertThat(awaitPaused("deletion waits").number("status.observedGeneration"))
                .isEqualTo(1);
        second.awaitEntry(
                "a", view -> view.state() == State.PAUSED && view.message().contains("deletion waits"));
        assertThat(script.passes).hasValue(1);
        assertThat(names("configmaps")).hasSize(2);
        second.registry().resume("script", new Ref(namespace, "a"));
        kube.awaitGone("widgets", "a");
    }

    @Test
    void operatorsOwnTestPausesAndKeepsTheChildren() {
        Suspendable operator = new Suspendable();
        operator.logic = (job, pass) -> pass.apply("first", data("" + job.spec().count()));
        start(operator);
        readyWidget("a", "{}");
        edit("a", "{suspend: true, count: 1}");
        assertThat(awaitPaused("setting").number("status.observedGeneration")).isEqualTo(1);
        assertThat(kube.get("configmaps", "first").text("data.key")).isEqualTo("0");

        edit("a", "{suspend: false}");

        assertThat(kube.awaitReady("widgets", "a").condition("Paused").exists()).isFalse();
    }

    @Test
    void pauseOfOneReconcilerLeavesTheOtherRunning() {
        App app = start(script, new OwnershipIT.Auditor());
        readyWidget("a", "{}");
        eventually(() -> assertThat(app.registry().pause("auditor", new Ref(namespace, "a")))
                .isTrue());

        edit("a", "{count: 1}");

        kube.await(
                "widgets",
                "a",
                widget -> widget.isReady() && widget.condition("AuditedPaused").exists());
    }
}
