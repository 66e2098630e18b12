package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.ChildOption;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Untyped;
import dev.reckon.testkit.FaultRule;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1CustomResourceDefinition;
import io.kubernetes.client.openapi.models.V1Namespace;
import io.kubernetes.client.openapi.models.V1Service;
import org.junit.jupiter.api.Test;

/** A kind that the cluster lacks holds up only the passes that use it. Each test has a kind of its own. */
class OptionalKindsIT extends OnACluster {
    @Kind(group = "test.reckon.dev", version = "v1")
    static final class Monitor extends Untyped {}

    @Kind(group = "test.reckon.dev", version = "v1")
    static final class Lacking extends Untyped {}

    @Kind(group = "test.reckon.dev", version = "v1")
    static final class Bundled extends Untyped {}

    @Operator(
            owns = {V1ConfigMap.class, Monitor.class},
            optional = Monitor.class)
    static class Monitoring extends Scripted<Widget> {}

    @Operator(owns = {V1ConfigMap.class, Lacking.class})
    static class Needing extends Scripted<Widget> {}

    @Operator(
            owns = {V1CustomResourceDefinition.class, V1Namespace.class, V1ConfigMap.class, Bundled.class},
            confineChildren = false)
    static class Installing extends Scripted<Widget> {}

    private static void ordered(Pass pass) {
        pass.after(pass.apply("first", data("1"))).apply("second", data("1"));
    }

    @Test
    void optionalKindComesAndGoes() {
        Monitoring operator = new Monitoring();
        operator.logic = (widget, pass) -> {
            ordered(pass);
            if (pass.serves(Monitor.class)) {
                pass.apply("m", new Monitor());
            }
            widget.status(new Widget.Status(
                    String.valueOf(pass.serves(Monitor.class)),
                    pass.list(Monitor.class).size()));
        };
        properties.put("reckon.fail-fast", true);
        App app = launch(operator);
        readyWidget("a", "{}");
        eventually(() -> assertThat(app.isReady()).isTrue());

        kube.installCrds(Crds.of("Monitor", false));
        kube.await("widgets", "a", widget -> widget.isReady() && widget.number("status.count") == 1);
        kube.delete("customresourcedefinitions", "monitors.test.reckon.dev");
        kube.await(
                "widgets",
                "a",
                widget -> widget.isReady() && widget.text("status.echo").equals("false"));

        eventually(() -> assertThat(app.isReady()).isTrue());
        kube.delete("widgets", "a");
        kube.awaitGone("widgets", "a");
    }

    @Operator(
            owns = {V1ConfigMap.class, V1Service.class},
            optional = V1Service.class)
    static class Exposing extends Scripted<Widget> {}

    @Kind(group = "never.reckon.dev", version = "v1")
    static final class Never extends Untyped {}

    @Operator(owns = Never.class, optional = Never.class)
    static class Hoping extends Scripted<Widget> {}

    @Test
    void optionalKindThatIsForbiddenFailsOnlyThePassesThatUseIt() {
        grantOnly(
                "[{apiGroups: ['', test.reckon.dev], resources: [configmaps, events, widgets, widgets/status, widgets/finalizers], verbs: ['*']}]");
        Exposing operator = new Exposing();
        operator.logic = (widget, pass) -> {
            if (widget.spec().count() > 0) {
                pass.apply(Manifests.service("exposed"));
            } else {
                ordered(pass);
            }
        };
        App app = launch(operator);

        readyWidget("plain", "{}");
        widget("a", "{count: 1}");

        awaitNotReady("a", "Grant \"list\" and \"watch\"");
        eventually(() -> assertThat(app.isReady()).isTrue());
        assertThat(app.overview().notices()).singleElement().asString().contains("Service");
        kube.delete("widgets", "plain");
        kube.awaitGone("widgets", "plain");
    }

    @Test
    void otherAnswerOfAStartingServerDoesNotOutlastTheAbsenceOfAnOptionalKind() {
        App app = launch(new Hoping());
        eventually(() -> assertThat(app.isReady()).isTrue());
        FaultRule starting = proxy.always(request -> request.target().contains("never.reckon.dev"))
                .fail(400);
        eventually(() -> assertThat(app.isReady()).isFalse());

        starting.close();

        eventually(() -> assertThat(app.isReady()).isTrue());
    }

    @Test
    void requiredKindHoldsUpOnlyItsUsersAndNoDeletion() {
        Needing operator = new Needing();
        operator.logic = (widget, pass) -> {
            if (widget.spec().count() > 0) {
                pass.apply("x", new Lacking());
                ordered(pass);
            }
        };
        App app = launch(operator);
        readyWidget("other", "{}");
        widget("a", "{count: 1}");
        awaitNotReady("a", "Install its CustomResourceDefinition");
        assertThat(names("configmaps")).containsExactly("first", "second");
        assertThat(app.isReady()).isFalse();

        kube.delete("widgets", "a");

        kube.awaitGone("widgets", "a");
    }

    @Test
    void chartInstallsItsNamespaceAndCrdFirstAndIsTornDown() {
        String target = namespace + "-chart";
        properties.put("reckon.namespaces", namespace + "," + target);
        String chart = """
        ---
        # Source: nothing.yaml
        ---
        apiVersion: v1
        kind: List
        items:
          - {apiVersion: test.reckon.dev/v1, kind: Bundled, metadata: {name: b}}
          - {apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: %1$s}}
        ---
        {apiVersion: v1, kind: Namespace, metadata: {name: %1$s}}
        ---
        """.formatted(target) + Crds.of("Bundled", false) + "---\n";
        Installing operator = new Installing();
        operator.logic = (widget, pass) -> pass.with(ChildOption.CASCADE).applyAll(Untyped.parseAll(chart));
        launch(operator);
        readyWidget("a", "{}");
        assertThat(proxy.writes()).noneMatch(write -> write.status() == 404);
        assertThat(kube.in(target).list("configmaps")).hasSize(1);

        kube.delete("widgets", "a");

        kube.awaitGone("customresourcedefinitions", "bundleds.test.reckon.dev");
        kube.await("namespaces", target, found -> found.has("metadata.deletionTimestamp"));
        kube.request(
                "PUT",
                "/api/v1/namespaces/" + target + "/finalize",
                kube.get("namespaces", target).toJson().replace("[\"kubernetes\"]", "[]"));
        kube.awaitGone("widgets", "a");
    }
}
