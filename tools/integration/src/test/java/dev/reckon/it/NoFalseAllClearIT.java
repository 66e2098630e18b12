package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reckon.CleanUp;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.history.ChildView;
import dev.reckon.internal.history.LedgerView;
import dev.reckon.internal.history.ResourceDetail;
import dev.reckon.internal.history.ResourceView;
import dev.reckon.internal.view.ChildState;
import dev.reckon.internal.view.Result;
import dev.reckon.internal.view.State;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Secret;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Causes, held deletions and actions, as the leader, a standby and a restarted replica show them. */
class NoFalseAllClearIT extends OnACluster {
    private static final String HOLD = "{metadata: {finalizers: [example.com/hold]}}";
    private static final String RELEASE = "{metadata: {finalizers: null}}";

    @Operator(name = "script", owns = V1ConfigMap.class)
    static class Fussy extends Scripted<Widget> implements CleanUp<Widget> {
        volatile boolean cleanUpFails;

        @Override
        public boolean isPaused(Widget widget) {
            return "paused".equals(widget.spec().text());
        }

        @Override
        public void cleanUp(Widget widget, Pass pass) {
            if (cleanUpFails) {
                throw new IllegalStateException("The bucket stays.", new IOException("connection refused"));
            }
        }
    }

    /** Installs a policy for this namespace that denies an operation on the ConfigMaps that are named "denied…". */
    private void deny(String operation) {
        kube.apply("""
            {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: %1$s},
             spec: {matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [%2$s], resources: [configmaps]}],
                      namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}},
                    validations: [{expression: "!request.name.startsWith('denied')"}]}}
            """.formatted(namespace, operation));
        kube.apply("""
            {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: %1$s},
             spec: {policyName: %1$s, validationActions: [Deny]}}
            """.formatted(namespace));
        AtomicInteger attempt = new AtomicInteger();
        eventually(() -> assertThatThrownBy(() -> kube.delete(
                        "configmaps",
                        configMap("denied-" + attempt.incrementAndGet(), "{}").name()))
                .hasMessageContaining("ValidatingAdmissionPolicy"));
    }

    private static Map<String, Long> causes(App app) {
        return app.bean(LedgerView.class).resources().stream()
                .collect(Collectors.groupingBy(each -> String.valueOf(each.cause()), Collectors.counting()));
    }

    private static ChildView child(App app, String name) {
        return app.awaitEntry("a", any -> true).children().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow(AssertionError::new);
    }

    @Test
    void causesAreTheSameOnEveryReplicaAndDifferAsTheirCuresDo() {
        properties.putAll(Map.of("reckon.leader-election.enabled", true, "reckon.leader-election.lease-name", "ours"));
        deny("CREATE");
        kube.apply("{apiVersion: v1, kind: ResourceQuota, metadata: {name: none}, spec: {hard: {secrets: '0'}}}");
        kube.patchStatus("resourcequotas", "none", "{status: {hard: {secrets: '0'}, used: {secrets: '0'}}}");
        AtomicInteger attempt = new AtomicInteger();
        eventually(() -> assertThatThrownBy(() -> kube.create(
                        "{apiVersion: v1, kind: Secret, metadata: {name: s" + attempt.incrementAndGet() + "}}"))
                .hasMessageContaining("quota"));
        Script second = new Script();
        second.logic = (widget, pass) -> {
            switch (widget.spec().count()) {
                case 0 -> pass.require(V1Secret.class, widget.name() + "-own");
                case 1 -> pass.apply("denied-" + widget.name(), data("x"));
                case 2 -> pass.apply(widget.name(), new V1Secret());
                default -> pass.apply(widget.name() + "x".repeat(260), data("x"));
            }
        };
        App leader = run(second.logic);
        eventually(() -> assertThat(leader.overview().leader()).isTrue());

        App standby = start(second);

        IntStream.range(0, 8).forEach(i -> widget("w" + i, "{count: " + i % 4 + "}"));

        Map<String, Long> expected = Map.of(
                "wait for a Secret",
                2L,
                "fail on the policy " + namespace,
                2L,
                "fail on a quota",
                2L,
                "fail on an invalid metadata.name",
                2L);
        eventually(() -> assertThat(causes(leader)).isEqualTo(expected));
        eventually(() -> assertThat(causes(standby)).isEqualTo(expected));
        leader.close();
        standby.entry("w0");
        assertThat(causes(standby)).isEqualTo(expected);
    }

    @Test
    void heldDeletionNamesTheHolderOfTheChildAndThenItsOwn() {
        App app =
                run((widget, pass) -> pass.after(pass.apply("first", data("x"))).apply("held", data("x")));
        Json ready = readyWidget("a", "{}");
        kube.patch("configmaps", "held", "{metadata: {finalizers: [example.com/child]}}");
        kube.patch(
                "widgets",
                "a",
                "{metadata: {finalizers: [example.com/hold, " + ready.text("metadata.finalizers[0]") + "]}}");

        kube.delete("widgets", "a");
        awaitNotReady("a", "held by example.com/child");
        eventually(() -> assertThat(child(app, "held").status()).isEqualTo(ChildState.DELETING));
        kube.patch("configmaps", "held", RELEASE);

        assertThat(awaitNotReady("a", "held by example.com/hold").text("message"))
                .doesNotContain("ConfigMap");
        ResourceDetail detail =
                app.awaitEntry("a", view -> "wait for the finalizer example.com/hold".equals(view.cause()));
        assertThat(detail.passes().get(0).result()).isEqualTo(Result.WAITING);
        kube.patch("widgets", "a", RELEASE);
    }

    @Test
    void foregroundDeletionNamesAHeldChildThatWasOnlyCreated() {
        App app = run(OnACluster::pool);
        readyWidget("a", "{count: 1}");
        String pod = names("pods").get(0);
        kube.patch("pods", pod, HOLD);

        kube.patch("widgets", "a", "{metadata: {annotations: {reckon.dev/paused: 'true'}}}");
        kube.await("widgets", "a", widget -> widget.condition("Paused").exists());

        kube.delete("pods", pod);
        eventually(() -> assertThat(child(app, pod).message()).contains("held by example.com/hold"));
        kube.delete("widgets", "a", Kube.Propagation.FOREGROUND);

        awaitNotReady("a", pod + ": it is being deleted, and held by example.com/hold");
        assertThat(kube.get("widgets", "a").condition("Paused").exists()).isFalse();
        app.awaitEntry("a", view -> view.state() == State.DELETING && !view.paused());
    }

    @Test
    void failingCleanUpAndRefusedDeleteSayThatTheyHoldTheDeletion() {
        Fussy fussy = new Fussy();
        fussy.logic =
                (widget, pass) -> pass.after(pass.apply("first", data("x"))).apply("denied", data("x"));
        App app = start(fussy);
        readyWidget("a", "{}");
        deny("DELETE");
        fussy.cleanUpFails = true;

        kube.delete("widgets", "a");
        assertThat(awaitNotReady("a", "The bucket stays").text("message"))
                .isEqualTo(
                        "Its deletion cannot go on. IllegalStateException: The bucket stays.\nCaused by IOException: connection refused");
        fussy.cleanUpFails = false;

        awaitNotReady("a", "ValidatingAdmissionPolicy");
        eventually(() -> assertThat(child(app, "denied").message()).isEqualTo("the API server refuses to delete it"));
    }

    @Test
    void resumeDoesNotEndTheResourcesOwnPause() {
        App app = start(new Fussy());
        widget("a", "{text: paused}");
        app.awaitEntry("a", ResourceView::pausedByReconciler);

        app.registry().pause("script", new Ref(namespace, "a"));
        app.awaitEntry("a", view -> view.message().contains("setting of the resource, and by the annotation"));
        app.registry().resume("script", new Ref(namespace, "a"));

        assertThat(app.awaitEntry("a", any -> true).resource().pausedByReconciler())
                .isTrue();
    }

    @Test
    void reconcileNowSendsARefusedRequestAgainAndEachChildsErrorHasRoom() {
        App app = run((widget, pass) -> {
            pass.apply(
                    "first",
                    data("x")
                            .putDataItem("?".repeat(240), "x")
                            .putDataItem("!".repeat(240), "x")
                            .putDataItem("#".repeat(240), "x"));
            pass.apply("second", data("x").putDataItem("?", "x"));
        });
        widget("a", "{}");
        awaitNotReady("a", "...\nConfigMap " + namespace + "/second: the API server refuses it");
        app.entry("a");
        settle();

        app.nudge("a");

        assertThat(proxy.writes())
                .filteredOn(request -> request.name().equals("second"))
                .isNotEmpty();
    }

    @Test
    void errorAndChildrenOutlastAPauseAndARestart() {
        Reconciler<Widget> logic = (widget, pass) -> {
            if (widget.spec().count() == 1) {
                throw new TerminalException("It is broken.");
            } else if (widget.spec().count() == 2) {
                pass.require(V1Secret.class, "db");
            }
            pass.apply("of-" + widget.name(), data("x"));
        };
        try (App app = run(logic)) {
            readyWidget("a", "{count: 0}");
            readyWidget("b", "{count: 0}");
            edit("a", "{count: 1}");
            edit("b", "{count: 2}");
            awaitNotReady("a", "broken");
            app.registry().pause("script", new Ref(namespace, "a"));
            kube.await("widgets", "a", widget -> widget.condition("Paused").exists());
        }

        App restarted = run(logic);

        assertThat(restarted.awaitEntry("a", ResourceView::paused).resource().message())
                .endsWith("It was not ready then: It is broken.");
        assertThat(child(restarted, "of-a").status()).isEqualTo(ChildState.NOT_LOOKED_AT);
        assertThat(restarted.entry("b").children()).map(ChildView::name).containsExactly("of-b");
    }
}
