package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Child;
import dev.reckon.ChildOption;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Ref;
import dev.reckon.internal.view.State;
import dev.reckon.testkit.FaultRule;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.WorkloadSimulator;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Secret;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Reckon must not make again, and what it must find again once no watch shows it. */
class InventoryIT extends OnACluster {
    private static final String NOTE = "script.once.reckon.dev/secret.auth";

    @Operator(name = "script", owns = V1Secret.class, confineChildren = false)
    static class WithoutConfigMaps extends Scripted<Widget> {}

    @Operator(name = "script", selectors = @Operator.Selector(kind = Widget.class, labels = "tier!=other"))
    static class Selective extends TeardownIT.Hooked {}

    @Operator(name = "script")
    static class Sharing extends TeardownIT.Hooked {
        @Override
        public boolean handles(Widget widget) {
            return widget.spec().count() == 0;
        }
    }

    private static void database(Widget widget, Pass pass) {
        Child<V1Secret> secret = pass.once(
                V1Secret.class,
                "auth",
                () -> new V1Secret()
                        .putStringDataItem("password", UUID.randomUUID().toString()));
        pass.apply(Manifests.claim("data", "")).readyWhen("nothing", any -> true);
        if (widget.spec().count() > 0 && !isAnnotated(widget, "rotated")) {
            secret.get().ifPresent(pass::delete);
            widget.annotation("rotated", "yes");
            pass.requeueAfter(Duration.ZERO);
        }
    }

    private String password() {
        return kube.await("secrets", "auth").text("data.password");
    }

    @Test
    void passwordThatHasVanishedOrBeenEmptiedIsNotMadeAgainBesideItsData() {
        run(InventoryIT::database);
        readyWidget("a", "{}");
        String old = password();

        kube.patch("secrets", "auth", "{data: null}");
        awaitNotReady("a", "has lost its value for password");
        kube.delete("secrets", "auth");
        assertThat(awaitNotReady("a", "it is missing").text("message")).contains(NOTE);
        kube.create("{apiVersion: v1, kind: Secret, metadata: {name: auth}, data: {password: " + old + "}}");
        kube.awaitReady("widgets", "a");
        assertThat(password()).isEqualTo(old);

        kube.delete("secrets", "auth");
        awaitNotReady("a", "it is missing");
        annotate("a", NOTE, "null");
        String second = password();
        assertThat(second).isNotEqualTo(old);

        edit("a", "{count: 1}");
        kube.await("secrets", "auth", found -> !found.text("data.password").equals(second));
        assertThat(names("secrets")).as("the inventory needs no key").containsExactly("auth");
    }

    @Test
    void renamedPasswordIsNotMadeAnewBesideItsDataThoughAFurtherOneIs() {
        run((widget, pass) -> {
            for (String name : widget.spec().text().split(" ", -1)) {
                pass.once(
                        V1Secret.class,
                        name,
                        () -> new V1Secret()
                                .putStringDataItem("password", UUID.randomUUID().toString()));
            }
            pass.apply(Manifests.claim("data", "")).readyWhen("nothing", any -> true);
        });
        readyWidget("a", "{text: auth}");

        edit("a", "{text: renamed}");
        awaitNotReady("a", "would not fit the data for which Secret " + namespace + "/auth was made");
        assertThat(names("secrets")).containsExactly("auth");

        edit("a", "{text: further auth}");
        kube.awaitReady("widgets", "a");
        assertThat(names("secrets")).containsExactly("auth", "further");

        edit("a", "{text: further renamed}");
        awaitNotReady("a", "would not fit");
        kube.create("{apiVersion: v1, kind: Secret, metadata: {name: renamed}, data: {password: " + password() + "}}");
        kube.awaitReady("widgets", "a");
    }

    @Test
    void primaryThatIsRestoredBeforeItsPasswordAndItsDataWaits() {
        App first = run(InventoryIT::database);
        String annotations = readyWidget("a", "{}").at("metadata.annotations").toJson();
        Json secret = kube.get("secrets", "auth");
        first.close();
        kube.patch("widgets", "a", "{metadata: {finalizers: null}}");
        kube.patch("persistentvolumeclaims", "data", "{metadata: {finalizers: null}}");
        Map.of("widgets", "a", "secrets", "auth", "persistentvolumeclaims", "data")
                .forEach(kube::delete);
        start(script);

        kube.create("{apiVersion: test.reckon.dev/v1, kind: Widget, metadata: {name: a, annotations: " + annotations
                + "}, spec: {}}");
        awaitNotReady("a", "it is missing");
        assertThat(names("persistentvolumeclaims"))
                .as("a restore would skip a name that is taken")
                .isEmpty();
        kube.create("{apiVersion: v1, kind: Secret, metadata: {name: auth, labels: %s, annotations: %s}, data: %s}"
                .formatted(
                        secret.at("metadata.labels").toJson(),
                        secret.at("metadata.annotations").toJson(),
                        secret.at("data").toJson()));

        kube.awaitReady("widgets", "a");
        assertThat(password()).isEqualTo(secret.text("data.password"));
    }

    @Test
    void completedJobThatIsTidiedAwayDoesNotRunAgain() {
        App app = run((widget, pass) -> pass.apply(Manifests.job("work", "app")));
        widget("a", "{}");
        kube.await("jobs", "work");
        new WorkloadSimulator(kube).makeReady("jobs", "work");
        kube.awaitReady("widgets", "a");
        app.close();

        kube.delete("jobs", "work");

        assertThat(start(script).entry("a").resource().state()).isEqualTo(State.READY);
        assertThat(names("jobs")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void childOfAKindThatIsNoLongerOwnedGoesOrHoldsTheDeletion(boolean mayList) {
        Kube elsewhere = kube.newNamespace();
        properties.put("reckon.namespaces", namespace + "," + elsewhere.namespace());
        App first = run((widget, pass) ->
                pass.apply(V1ConfigMap.class, new Ref(elsewhere.namespace(), "far"), () -> data("1")));
        readyWidget("a", "{}");
        first.close();
        kube.delete("widgets", "a");
        FaultRule forbidden = proxy.always(
                        request -> !mayList && request.resource().equals("configmaps"))
                .fail(403);

        launch(new WithoutConfigMaps());

        if (!mayList) {
            awaitNotReady("a", "kind v1 ConfigMap, which cannot be looked for");
            forbidden.close();
        }
        kube.awaitGone("widgets", "a");
        assertThat(elsewhere.list("configmaps")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"selector", "selector, with a restart", "shard", "class"})
    void cleanUpRunsForAPrimaryThatHasLeft(String what) {
        TeardownIT.Hooked operator =
                what.equals("class") ? new Sharing() : what.equals("shard") ? new TeardownIT.Hooked() : new Selective();
        if (what.equals("shard")) {
            properties.put("reckon.label-selector", "tier!=other");
        }
        List<String> deleted = new CopyOnWriteArrayList<>();
        operator.logic = (widget, pass) -> pass.remember("bucket", key -> "b1");
        operator.hook = (widget, pass) -> pass.remembered("bucket").ifPresent(deleted::add);
        App app = start(operator);
        readyWidget("a", "{}");

        kube.patch("widgets", "a", "{metadata: {labels: {tier: other}}, spec: {count: 1}}");
        settle();
        if (what.endsWith("restart")) {
            app.close();
        }
        kube.delete("widgets", "a");
        if (what.endsWith("restart")) {
            start(operator);
        }

        kube.awaitGone("widgets", "a");
        assertThat(deleted).containsExactly("b1");
    }

    @Test
    void cleanUpRunsForAPrimaryThatASelectorLeavesOutFromItsFirstDay() {
        TeardownIT.Hooked operator = new TeardownIT.Hooked();
        List<String> deleted = new CopyOnWriteArrayList<>();
        operator.hook = (widget, pass) -> deleted.add(widget.name());
        try (App all = start(operator)) {
            readyWidget("a", "{}");
            all.nudge("a");
        }
        kube.delete("widgets", "a");

        properties.put("reckon.label-selector", "tier=other");
        start(operator);

        kube.awaitGone("widgets", "a");
        assertThat(deleted).containsExactly("a");
    }

    @Test
    void primaryThatWasDeletedBeforeThereWereShardsIsTornDownByOne() {
        try (App all = start(new TeardownIT.Hooked())) {
            readyWidget("a", "{}");
            all.nudge("a");
        }
        kube.delete("widgets", "a");
        Set<String> cleaners = ConcurrentHashMap.newKeySet();

        for (String selector : List.of("tier!=other", "tier=other")) {
            TeardownIT.Hooked shard = new TeardownIT.Hooked();
            shard.hook = (widget, pass) -> {
                cleaners.add(selector);
                pass.waitFor("the bucket");
            };
            properties.put("reckon.label-selector", selector);
            start(shard);
            awaitNotReady("a", "the bucket");
        }

        settle();
        assertThat(cleaners).containsExactly("tier!=other");
    }

    @Test
    void retainedPasswordIsNotMadeAgainUnderANewName() {
        run((widget, pass) -> {
            pass.with(ChildOption.RETAIN)
                    .once(
                            V1Secret.class,
                            widget.spec().text(),
                            () -> new V1Secret()
                                    .putStringDataItem(
                                            "password", UUID.randomUUID().toString()));
            pass.apply(Manifests.claim("data", ""));
        });
        widget("a", "{text: auth}");
        awaitNotReady("a", "not Bound");

        edit("a", "{text: atuh}");

        awaitNotReady("a", "would not fit the data");
        assertThat(names("secrets")).containsExactly("auth");
    }

    @Test
    void jobThatCompletedBeforeItsPrimaryWasPausedAndUpgradedIsNotRunAgain() {
        App first = run((widget, pass) -> pass.apply(Manifests.job("migrate", "app")));
        widget("a", "{}");
        closing(new WorkloadSimulator(kube)).makeReady("jobs", "migrate");
        kube.awaitReady("widgets", "a");
        first.close();
        // Format 3 had no note of a Job with no time to live.
        kube.patchStatus("widgets", "a", "{status: {reckonRecords: null}}");
        kube.patch("widgets", "a", "{metadata: {annotations: null}}");
        annotate("a", "reckon.dev/paused", "'true'");
        App second = start(script);
        kube.await("widgets", "a", found -> found.condition("Paused").exists());

        kube.delete("jobs", "migrate", Kube.Propagation.BACKGROUND);
        settle();
        annotate("a", "reckon.dev/paused", "null");
        kube.await("widgets", "a", found -> !found.condition("Paused").exists());
        second.nudge("a");

        assertThat(kube.list("jobs")).isEmpty();
    }

    @Test
    void dataOfAKindThatIsNoLongerOwnedStillKeepsAPasswordFromBeingMadeAgain() {
        try (App unused = run(InventoryIT::database)) {
            readyWidget("a", "{}");
        }
        kube.delete("secrets", "auth");
        WithoutConfigMaps next = new WithoutConfigMaps();
        next.logic = (widget, pass) -> pass.once(V1Secret.class, "auth", V1Secret::new);

        start(next);

        awaitNotReady("a", "it is missing");
        assertThat(names("secrets")).doesNotContain("auth");
    }

    @Test
    void finalizerThatAReplaceHasDroppedReturnsForAChildThatNoPassDeclares() {
        App app = run((widget, pass) -> {
            if (widget.spec().count() == 0) {
                pass.apply(Manifests.claim("data", ""));
            }
        });
        widget("a", "{}");
        kube.await("persistentvolumeclaims", "data");
        app.close();

        kube.patch("widgets", "a", "{metadata: {finalizers: null}, spec: {count: 1}}");
        start(script);

        kube.await("widgets", "a", widget -> widget.has("metadata.finalizers"));
    }

    @Test
    void passMayNotDeleteARetainedChild() {
        run((widget, pass) ->
                pass.with(ChildOption.RETAIN).apply("kept", data("1")).get().ifPresent(pass::delete));
        widget("a", "{}");

        awaitNotReady("a", "a pass may not delete it");
        assertThat(names("configmaps")).containsExactly("kept");
    }
}
