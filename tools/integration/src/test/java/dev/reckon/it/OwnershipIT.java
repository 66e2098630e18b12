package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Child;
import dev.reckon.ChildOption;
import dev.reckon.Operator;
import dev.reckon.Reconciler;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.Untyped;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.WorkloadSimulator;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Node;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1Secret;
import io.kubernetes.client.openapi.models.V1ServiceAccount;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which objects are ours, and what becomes of those that are and those that are not. */
class OwnershipIT extends OnACluster {
    @Test
    void childIsRestoredWhenEditedOrDeletedAndKeepsOthersFields() {
        run(OnACluster::page);
        String uid = readyWidget("a", "{text: x}").uid();
        assertThat(kube.get("configmaps", "a").text("metadata.ownerReferences[0].uid"))
                .isEqualTo(uid);

        kube.patch("configmaps", "a", "{data: {key: tampered, theirs: kept}}");
        assertThat(kube.await("configmaps", "a", map -> map.text("data.key").equals("x"))
                        .text("data.theirs"))
                .isEqualTo("kept");
        kube.patch("configmaps", "a", "{data: {key: null}}");
        kube.await("configmaps", "a", map -> map.text("data.key").equals("x"));
        kube.delete("configmaps", "a");
        kube.await("configmaps", "a");
    }

    @Test
    void storedMarksAreThoseOfTheDocumentedFormat() {
        run((widget, pass) -> pass.after(pass.apply("first", data("1")))
                .with(ChildOption.RETAIN)
                .apply("second", data("1")));
        String uid = readyWidget("a", "{}").uid();
        Json first = kube.get("configmaps", "first");

        assertThat(first.map("metadata.labels"))
                .isEqualTo(Map.of("reckon.dev/reconciler", "script", "reckon.dev/owner-uid", uid));
        assertThat(first.map("metadata.annotations"))
                .containsOnlyKeys(
                        "reckon.dev/digest", "reckon.dev/self", "reckon.dev/owner", "reckon.dev/owner-api-version")
                .containsValues(namespace + "/first", "test.reckon.dev/v1");
        assertThat(first.text("metadata.managedFields[0].manager")).isEqualTo("reckon-script");
        assertThat(kube.get("configmaps", "second").map("metadata.annotations"))
                .containsAllEntriesOf(Map.of(
                        "reckon.dev/order",
                        "1",
                        "reckon.dev/prune",
                        "false",
                        "reckon.dev/retain",
                        "true",
                        "reckon.dev/after",
                        "ConfigMap/first",
                        "reckon.dev/owner-uid",
                        uid,
                        "reckon.dev/owner",
                        "Widget " + namespace + "/a"));
    }

    @Test
    void markThatAPatchHasSetReturnsToItsDefault() {
        run((widget, pass) -> pass.apply("child", data(widget.spec().text())));
        readyWidget("a", "{text: x}");

        kube.patch(
                "configmaps", "child", "{metadata: {annotations: {reckon.dev/order: '3', reckon.dev/prune: 'false'}}}");
        edit("a", "{text: z}");

        assertThat(kube.await("configmaps", "child", map -> map.text("data.key").equals("z"))
                        .map("metadata.annotations"))
                .containsEntry("reckon.dev/order", "0")
                .containsEntry("reckon.dev/prune", "true");
    }

    @Test
    void childSaysWhyItIsNotReady() {
        run((widget, pass) -> {
            Child<V1ConfigMap> first = pass.apply("first", data(widget.spec().text()))
                    .readyWhen("an address", map -> map.getData().containsValue("address"));
            Child<V1ConfigMap> second = pass.after(first).apply("second", data("1"));
            widget.status(new Widget.Status(
                    first.whyNotReady().orElse("ready") + "; "
                            + second.whyNotReady().orElse("ready"),
                    0));
        });
        widget("a", "{text: x}");
        awaitNotReady("a", "an address");
        assertThat(kube.get("widgets", "a").text("status.echo")).matches("it lacks an address; .*first.*");

        edit("a", "{text: address}");

        assertThat(kube.awaitReady("widgets", "a").text("status.echo")).isEqualTo("ready; ready");
    }

    @Test
    void onceIsBuiltOnlyWhileItIsMissingAlsoAcrossARestart() {
        AtomicInteger built = new AtomicInteger();
        App first = run((widget, pass) -> pass.once(
                V1Secret.class,
                "auth",
                () -> new V1Secret().putStringDataItem("password", "p" + built.incrementAndGet())));
        readyWidget("a", "{}");
        first.close();
        start(script).nudge("a");

        assertThat(built).hasValue(1);
        assertThat(requests("patch", "secrets")).hasSize(1);
    }

    @Test
    void pruningSparesDataAndWorksAcrossARestart() {
        App first = run((widget, pass) -> {
            pass.apply("plain", data("1"));
            pass.once(V1ConfigMap.class, "generated", () -> data("1"));
            pass.with(ChildOption.PRUNE).once(V1ConfigMap.class, "expendable", () -> data("1"));
            pass.with(ChildOption.RETAIN).apply("retained", data("1"));
            pass.create(data("1").metadata(new V1ObjectMeta().name("created")));
            pass.apply(Manifests.claim("data", ""));
        });
        widget("a", "{}");
        awaitNotReady("a", "Bound");
        first.close();
        edit("a", "{count: 1}");
        App app = run((widget, pass) -> {});
        kube.awaitReady("widgets", "a");

        assertThat(kube.list("configmaps"))
                .map(Json::name)
                .containsExactlyInAnyOrder("generated", "expendable", "retained", "created");
        assertThat(kube.get("persistentvolumeclaims", "data").has("metadata.deletionTimestamp"))
                .isFalse();
        assertThat(app.entry("a").children())
                .map(child -> child.name() + " " + child.status())
                .contains("data LEFT_OVER", "created CREATED");

        kube.patch("persistentvolumeclaims", "data", "{metadata: {finalizers: null}}");
        kube.delete("persistentvolumeclaims", "data");
        kube.awaitGone("configmaps", "expendable");
    }

    @Test
    void passThatWaitsOrFailsPrunesNothing() {
        runAsWritten((widget, pass) -> {
            switch (widget.spec().count()) {
                case 0 -> pass.apply("child", data("1"));
                case 1 -> pass.waitFor("godot");
                case 2 -> pass.require(V1Secret.class, "missing");
                case 3 -> pass.apply("Not a name", data("1"));
                default -> throw new TerminalException("broken");
            }
        });
        readyWidget("a", "{}");
        List<String> messages = List.of("godot", "missing", "refuses", "broken");
        for (int i = 0; i < messages.size(); i++) {
            edit("a", "{count: " + (i + 1) + "}");
            awaitNotReady("a", messages.get(i));
        }

        assertThat(requests("delete", "configmaps")).isEmpty();
    }

    @Operator(owns = V1ConfigMap.class, condition = "Audited")
    static class Auditor extends Scripted<Widget> {}

    @Test
    void twoReconcilersShareAPrimaryAndItsWatchesButNotTheirChildren() {
        Auditor auditor = new Auditor();
        auditor.logic = (widget, pass) -> {
            pass.apply("audit", data("1"));
            pass.update(pass.require(V1ConfigMap.class, "a"), theirs -> theirs.putDataItem("audited", "yes"));
        };
        script.logic = OnACluster::page;
        App app = start(script, auditor);
        widget("a", "{text: x}");
        kube.await(
                "widgets",
                "a",
                widget -> widget.isReady()
                        && widget.condition("Audited").text("status").equals("True"));
        app.nudge("a");
        proxy.awaitSilence(QUIET);

        assertThat(kube.list("configmaps")).map(Json::name).containsExactly("a", "audit");
        assertThat(requests("delete", "configmaps")).isEmpty();
        assertThat(proxy.openWatches("configmaps"))
                .filteredOn(watch -> watch.query().containsKey("labelSelector"))
                .hasSize(1);
        assertThat(proxy.openWatches("widgets")).hasSize(1);
    }

    @Test
    void foreignObjectIsLeftAloneAndNamedUntilItGoes() {
        App app = run(OnACluster::page);
        String version = configMap("a", "{key: theirs}").resourceVersion();
        widget("a", "{text: ours}");
        awaitNotReady("a", "ConfigMap " + namespace + "/a: it already exists");
        settle();
        app.nudge("a");
        assertThat(proxy.requests(request -> request.resource().equals("configmaps")))
                .isEmpty();
        assertThat(kube.get("configmaps", "a").resourceVersion()).isEqualTo(version);

        kube.delete("configmaps", "a");
        kube.awaitReady("widgets", "a");
        assertThat(kube.get("configmaps", "a").text("data.key")).isEqualTo("ours");
    }

    @Test
    void adoptionTakesFreeObjectsButNotAnothersChild() {
        run((widget, pass) -> pass.with(ChildOption.ADOPT).apply("shared", data(widget.name())));
        String uid = configMap("shared", "{key: theirs}").uid();
        readyWidget("a", "{}");
        widget("b", "{}");
        awaitNotReady("b", "does not belong");

        assertThat(kube.get("configmaps", "shared"))
                .matches(map -> map.uid().equals(uid) && map.text("data.key").equals("a"));
    }

    @Test
    void childrenThatLoseTheirMarksAreRecognisedAndMended() {
        run((widget, pass) -> {
            pool(widget, pass);
            pass.apply("applied", data("1"));
            pass.once(
                    V1Secret.class,
                    "once",
                    () -> new V1Secret()
                            .putStringDataItem("key", UUID.randomUUID().toString()));
        });
        readyWidget("a", "{count: 1}");
        Map<String, Json> children = Map.of(
                "pods",
                kube.list("pods").get(0),
                "configmaps",
                kube.get("configmaps", "applied"),
                "secrets",
                kube.get("secrets", "once"));
        children.forEach((resource, child) -> {
            settle();
            kube.patch(resource, child.name(), "{metadata: {labels: null}}");
            Json mended = kube.await(resource, child.name(), each -> each.has("metadata.labels"));
            assertThat(mended.uid() + mended.text("data")).isEqualTo(child.uid() + child.text("data"));
        });
        kube.patch("configmaps", "applied", "{metadata: {ownerReferences: null}}");

        kube.await("configmaps", "applied", map -> map.has("metadata.ownerReferences"));
        assertThat(kube.list("pods")).hasSize(1);
    }

    @Test
    void refusedChildShowsTheCauseAndIsNotSentAgainUntilAnInputChanges() {
        App app = run(
                (widget, pass) -> pass.apply("fixed", data(widget.spec().text()).immutable(true)));
        readyWidget("a", "{text: one}");
        edit("a", "{text: two}");
        awaitNotReady("a", "field is immutable");
        settle();
        long passes = app.entry("a").resource().reconciles();
        kube.patch("widgets", "a", "{metadata: {labels: {touched: 'yes'}}}");
        app.awaitEntry("a", view -> view.reconciles() > passes && !view.running());
        assertThat(requests("patch", "configmaps")).isEmpty();
        eventually(() -> assertThat(app.entry("a").resource().nextRequeueAt())
                .isAfter(Instant.now().plusSeconds(45)));

        edit("a", "{text: one}");
        kube.awaitReady("widgets", "a");
    }

    @Test
    void recreationIsOptInAndNeverTradesAChildForAnInvalidOne() {
        run((widget, pass) -> pass.with(ChildOption.RECREATE)
                .apply(
                        "fixed",
                        new V1ConfigMap().putDataItem(widget.spec().text(), "1").immutable(true)));
        readyWidget("a", "{text: one}");
        edit("a", "{text: two}");
        kube.awaitReady("widgets", "a");
        edit("a", "{text: not a key}");
        awaitNotReady("a", "refuses");

        assertThat(kube.get("configmaps", "fixed").map("data")).containsOnlyKeys("two");
    }

    @Test
    void mistakesInAReconcilerNameTheirCure() {
        Map<String, Reconciler<Widget>> mistakes = Map.of(
                "Add V1Node.class to reads",
                (widget, pass) -> pass.list(V1Node.class),
                "Add V1ServiceAccount.class to owns",
                (widget, pass) -> pass.apply("x", new V1ServiceAccount()),
                "declared twice",
                (widget, pass) -> pass.after(pass.apply("x", data("1"))).apply("x", data("2")),
                "has no name",
                (widget, pass) -> pass.apply(data("1")),
                "with no name",
                (widget, pass) -> pass.delete(data("1")),
                "cannot name a namespace",
                (widget, pass) -> pass.get(V1Secret.class, new Ref("a/b", "x")),
                "cannot name an object",
                (widget, pass) -> pass.delete(data("1").metadata(new V1ObjectMeta().name("../secrets/x"))),
                "Add its namespace to reckon.namespaces",
                (widget, pass) -> pass.apply("x", data("1").metadata(new V1ObjectMeta().namespace("default"))),
                "Add it in the reconciler's setUp",
                (widget, pass) -> pass.byIndex(V1Pod.class, "node", "x"),
                "Reckon keeps the condition Ready",
                (widget, pass) -> pass.condition("Ready", true, "Done", ""));
        run((widget, pass) -> mistakes.get(widget.spec().text()).reconcile(widget, pass));
        int number = 0;
        for (String cure : mistakes.keySet()) {
            widget("w" + ++number, "{text: \"" + cure + "\"}");
            assertThat(awaitNotReady("w" + number, cure).text("reason")).isEqualTo("TerminalError");
        }
    }

    @Test
    void childThatCannotHaveItsNameHoldsUpNoOther() {
        run((widget, pass) -> {
            pass.apply("../secrets/x", data("1"));
            pass.apply("good", data("1"));
        });
        widget("a", "{}");

        awaitNotReady("a", "cannot name an object");
        assertThat(names("configmaps")).containsExactly("good");
    }

    @ParameterizedTest
    @CsvSource({"Team_A, cannot name a namespace", "prdo, not found"})
    void childIsNotPrunedForOneInANamespaceThatDoesNotExist(String mistake, String message) {
        properties.put("reckon.namespaces", namespace + ",prdo");
        run((widget, pass) -> pass.apply(
                "x",
                data("1").metadata(new V1ObjectMeta().namespace(widget.spec().text()))));
        readyWidget("a", "{text: " + namespace + "}");

        edit("a", "{text: " + mistake + "}");

        awaitNotReady("a", message);
        assertThat(names("configmaps")).containsExactly("x");
    }

    @Test
    void workloadStaysUntilItsSuccessorInAnotherNamespaceIsReady() {
        Kube next = kube.newNamespace();
        properties.put("reckon.namespaces", namespace + "," + next.namespace());
        run((widget, pass) -> {
            Untyped web = Manifests.deployment("web", "");
            web.getMetadata().namespace(widget.spec().text());
            pass.apply(web);
        });
        widget("a", "{text: " + namespace + "}");
        closing(new WorkloadSimulator(kube)).makeReady("deployments", "web");
        kube.awaitReady("widgets", "a");

        edit("a", "{text: " + next.namespace() + "}");

        awaitNotReady("a", next.namespace());
        assertThat(names("deployments")).containsExactly("web");
        closing(new WorkloadSimulator(next)).makeReady("deployments", "web");
        kube.awaitGone("deployments", "web");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void podsThatAllLoseTheirLabelsAreNotCreatedAgain(boolean whileDown) {
        App app = run(OnACluster::pool);
        readyWidget("a", "{count: 6}");
        settle();
        if (whileDown) {
            app.close();
        }
        kube.list("pods").forEach(pod -> kube.patch("pods", pod.name(), "{metadata: {labels: null}}"));
        if (whileDown) {
            start(script);
        }
        kube.awaitList("pods", pods -> pods.stream().allMatch(pod -> pod.has("metadata.labels")));
        proxy.awaitSilence(QUIET);

        assertThat(requests("create", "pods")).isEmpty();
    }

    @Test
    void retainedChildCanBeAdoptedOnlyOnceItsOwnerIsGone() {
        run((widget, pass) -> pass.with(ChildOption.RETAIN, ChildOption.ADOPT).apply("data", data(widget.name())));
        readyWidget("a", "{}");
        widget("b", "{}");
        awaitNotReady("b", "does not belong");
        kube.delete("widgets", "a");
        kube.awaitReady("widgets", "b");

        assertThat(kube.get("configmaps", "data").text("data.key")).isEqualTo("b");
    }

    @Test
    void updateOfSomethingThatNeverExistedIsReported() {
        run((widget, pass) ->
                pass.update(data("1").metadata(new V1ObjectMeta().name("absent")), map -> map.putDataItem("a", "b")));
        widget("a", "{}");

        assertThat(awaitNotReady("a", "absent").text("reason")).isEqualTo("RequestFailed");
    }

    @Test
    void anyTextSurvivesAnApply() {
        String text = "tab\t del\u007f next-line\u0085 separator\u2028 bom\uFEFF \uFFFF é \uD83D\uDE00 \"\\/";
        run((widget, pass) -> pass.apply("text", data(text)));
        readyWidget("a", "{}");

        assertThat(kube.get("configmaps", "text").text("data.key")).isEqualTo(text);
    }
}
