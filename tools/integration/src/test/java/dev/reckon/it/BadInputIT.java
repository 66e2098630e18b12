package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.TerminalException;
import dev.reckon.internal.spec.InvalidSetupException;
import dev.reckon.internal.view.InformerView;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1ServiceAccount;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Objects that do not fit, and things that are missing. */
class BadInputIT extends OnACluster {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {text: 5}                          | spec.text
            {text: x, count: 99999999999}      | spec.count
            {text: x, mode: SIDEWAYS}          | spec.mode
            {text: x, parts: [{size: [1]}]}    | spec.parts[0].size
            """)
    void objectThatDoesNotFitHarmsOnlyItselfAndRecovers(String spec, String field) {
        widget("before", spec);
        App app = run(OnACluster::page);
        widget("after", spec);
        readyWidget("good", "{text: x, unknown: field}");
        awaitNotReady("before", "Field " + field + " of");
        awaitNotReady("after", "Field " + field + " of");
        assertThat(app.cluster().list(Widget.class)).map(Widget::name).containsExactly("good");

        edit("before", "{text: x, count: 1, mode: FAST, parts: []}");
        kube.awaitReady("widgets", "before");
    }

    @Test
    void statusThatDoesNotFitRecoversWhenItIsFixed() {
        App app = start(script);
        readyWidget("a", "{}");
        kube.patchStatus("widgets", "a", "{status: {count: many}}");
        app.awaitEntry(
                "a",
                view -> !view.watchBehind()
                        && kube.get("widgets", "a").resourceVersion().equals(view.observedResourceVersion()));
        app.nudge("a");
        awaitNotReady("a", "status.count");
        kube.patchStatus("widgets", "a", "{status: {count: 1}}");

        kube.awaitReady("widgets", "a");
    }

    @Test
    void longestNameWorksWithChildrenAndEvents() {
        String name = "n".repeat(253);
        run((widget, pass) -> {
            pool(widget, pass);
            pass.after(pass.apply(widget.name(), data("1"))).apply("second", data("1"));
            pass.create(new V1ServiceAccount().metadata(new V1ObjectMeta().generateName(widget.name())));
            pass.event("Seen", "hello");
        });
        readyWidget(name, "{count: 1}");

        kube.awaitList(
                "events",
                events -> events.stream()
                        .anyMatch(event -> event.text("involvedObject.name").equals(name)));
        assertThat(kube.list("serviceaccounts").get(0).name()).hasSize(63);
    }

    @Test
    void objectNearTheLimitWorksAndGrowthPastItIsRefusedClearly() {
        // The proxy is slow on lines this long.
        properties.put("reckon.kubeconfig", plane.kubeconfig().toString());
        run((widget, pass) -> widget.status(new Widget.Status(
                widget.spec().count() > 0 ? widget.spec().text() : null,
                widget.spec().text().length())));
        assertThat(readyWidget("a", "{text: " + "x".repeat(1_400_000) + "}").number("status.count"))
                .isEqualTo(1_400_000);
        edit("a", "{count: 1}");

        awaitNotReady("a", "Make it smaller");
    }

    @Test
    void nestingPastTheLimitIsRefusedClearly() {
        start(script);
        kube.request(
                "POST",
                "/apis/test.reckon.dev/v1/namespaces/" + namespace + "/widgets",
                "{\"apiVersion\": \"test.reckon.dev/v1\", \"kind\": \"Widget\", \"metadata\": {\"name\": \"a\"}, \"spec\": {\"deep\": "
                        + "[".repeat(220) + "]".repeat(220) + "}}");

        awaitNotReady("a", "more than 200 levels");
        readyWidget("good", "{}");
    }

    @Test
    void endlessMessageIsShortened() {
        run((widget, pass) -> {
            throw new TerminalException("\uD83D\uDE00".repeat(50_000));
        });
        widget("a", "{}");

        assertThat(awaitNotReady("a", "\uD83D\uDE00...").text("message")).hasSizeLessThanOrEqualTo(1024);
    }

    @Kind(group = "test.reckon.dev", version = "v1")
    static final class Latecomer extends CustomResource<Widget.Spec, Void> {}

    @Operator
    static class LatecomerOperator extends Scripted<Latecomer> {}

    @Test
    void missingCrdIsNamedAndWaitedForWhileOtherReconcilersWork() {
        App app = launch(new LatecomerOperator(), script);
        eventually(() -> assertThat(app.overview().problems())
                .singleElement()
                .asString()
                .contains("list latecomers.test.reckon.dev", "Install its"));
        assertThat(List.of(app.isReady(), app.isLive())).containsExactly(false, true);
        readyWidget("a", "{}");

        kube.installCrds(Crds.of("Latecomer", true));
        kube.create("{apiVersion: test.reckon.dev/v1, kind: Latecomer, metadata: {name: a}, spec: {}}");
        kube.awaitReady("latecomers", "a");
        app.nudge("a");
        assertThat(kube.get("latecomers", "a").isReady()).isTrue();
        eventually(() -> assertThat(app.isReady()).isTrue());
        assertThat(logs.warnings("latecomers")).hasSize(1);
    }

    @Operator(owns = V1ConfigMap.class)
    static class Modest extends Scripted<Widget> {}

    private void grant(String configMapVerbs) {
        kube.apply("""
                {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: op}, rules: [
                  {apiGroups: [test.reckon.dev], resources: ['*'], verbs: ['*']}, {apiGroups: [''], resources: [configmaps], verbs: [%s]}]}
                ---
                {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: op},
                  roleRef: {kind: Role, name: op}, subjects: [{kind: ServiceAccount, name: op}]}
                """.formatted(configMapVerbs));
    }

    @Test
    void missingPermissionsAreNamedAndWaitedForWithNamespacedRolesAlone() {
        properties.put(
                "reckon.kubeconfig",
                plane.serviceAccountKubeconfig(namespace, "op").toString());
        grant("get");
        Modest operator = new Modest();
        operator.logic = OnACluster::page;
        App app = launch(operator);
        widget("a", "{text: x}");
        String account = "system:serviceaccount:" + namespace + ":op";
        eventually(() -> assertThat(app.overview().problems())
                .singleElement()
                .asString()
                .contains("Cannot list configmaps", account));
        grant("get, list");
        eventually(() ->
                assertThat(app.overview().problems()).anyMatch(problem -> problem.contains("Cannot watch configmaps")));
        grant("get, list, watch, patch");
        eventually(() ->
                assertThat(app.overview().problems()).singleElement().asString().contains("Grant \"create\""));
        assertThat(app.isReady()).isFalse();

        grant("get, list, watch, patch, create");
        kube.awaitReady("widgets", "a");
        eventually(() -> assertThat(app.isReady())
                .as("Events are still forbidden, and need not work")
                .isTrue());
    }

    @Test
    void failFastStopsTheStartInstead() {
        properties.put("reckon.fail-fast", true);
        assertThat(launch(new Modest()).overview().informers()).allMatch(InformerView::synced);
        properties.put(
                "reckon.kubeconfig",
                plane.serviceAccountKubeconfig(namespace, "nobody").toString());

        assertThatThrownBy(() -> launch(new Modest()))
                .rootCause()
                .isInstanceOf(InvalidSetupException.class)
                .hasMessageContaining("forbidden");
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 16})
    void objectThatIsTooLargeIsRefusedForThatReasonEvenIfTheServerStopsReading(int megabytes) {
        properties.put("reckon.kubeconfig", plane.kubeconfig().toString());
        run((widget, pass) -> widget.label("a", "x".repeat(megabytes << 20)));
        widget("a", "{}");

        assertThat(awaitNotReady("a", "Cannot").text("message")).contains("larger than the API server accepts");
    }
}
