package dev.reckon.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.testing.Plan;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.WorkloadSimulator;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Secret;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds, claims and credentials. The Login sample takes them together to a real database. */
class OutsideIT extends OnACluster {
    private static final String HELD = "script.reckon.dev/held";

    private final Set<String> winners = ConcurrentHashMap.newKeySet();
    private final Set<String> newFor = ConcurrentHashMap.newKeySet();
    private final List<String> calls = new CopyOnWriteArrayList<>();

    @Operator(name = "script", reads = V1ConfigMap.class)
    static class Holder implements Reconciler<Widget> {
        @Override
        public void reconcile(Widget widget, Pass pass) {
            pass.hold(V1ConfigMap.class, widget.spec().text());
        }
    }

    @Operator(name = "script", owns = V1Secret.class, plannable = true)
    static class Plannable extends Scripted<Widget> {}

    private void awaitHolders(String map, String... widgets) {
        String expected = Stream.of(widgets)
                .map(name -> "Widget " + namespace + "/" + name)
                .collect(Collectors.joining(", "));
        kube.await(
                "configmaps",
                map,
                found -> found.text("metadata.annotations['" + HELD + "-by']").equals(expected)
                        && found.text("metadata.finalizers").contains(HELD) == (widgets.length > 0));
    }

    @Test
    void pageOfAHeldResourceAndItsDeletionNameTheHolder() {
        App app = run((widget, pass) -> {
            if (widget.name().equals("user")) {
                pass.hold(Widget.class, "server");
            }
        });
        readyWidget("server", "{}");
        readyWidget("user", "{}");
        String holder = "Widget " + namespace + "/user";

        eventually(() -> assertThat(app.entry("server").heldBy()).containsExactly(holder));
        kube.delete("widgets", "server");
        awaitNotReady("server", holder);
        kube.delete("widgets", "user");
        kube.awaitGone("widgets", "server");
    }

    private void claim(Widget widget, Pass pass) {
        boolean isNew = pass.claim("role", "app");
        pass.outside("It is made.", () -> winners.add(widget.name()));
        if (isNew) {
            newFor.add(widget.name());
        }
    }

    @Test
    void objectIsHeldUntilItsLastHolderLetsGoInWhateverWay() {
        List.of("one", "two").forEach(name -> configMap(name, "{}"));
        App first = start(new Holder());
        List.of("a", "b", "c").forEach(name -> readyWidget(name, "{text: one}"));
        awaitHolders("one", "a", "b", "c");

        edit("a", "{text: two}");
        kube.delete("widgets", "b");
        awaitHolders("one", "c");
        kube.patch("widgets", "c", "{metadata: {annotations: {reckon.dev/paused: 'true'}, finalizers: null}}");
        awaitHolders("one");

        awaitHolders("two", "a");
        first.close();
        kube.patch("widgets", "a", "{metadata: {finalizers: null}}");
        kube.delete("widgets", "a");
        start(new Holder());
        awaitHolders("two");
        assertThat(kube.get("configmaps", "two").has("metadata.labels")).isFalse();
    }

    @Test
    void heldObjectThatIsRestoredWithoutItsHolderIsLetGo() {
        configMap("one", "{}");
        start(new Holder());
        readyWidget("a", "{text: one}");
        Json held = kube.get("configmaps", "one");
        settle();

        kube.create("{apiVersion: v1, kind: ConfigMap, metadata: {name: restored, labels: %s, finalizers: [%s]}}"
                .formatted(held.at("metadata.labels").toJson(), HELD));
        kube.delete("configmaps", "restored");

        kube.awaitGone("configmaps", "restored");
    }

    @Test
    void thingThatIsNoLongerClaimedIsNamedUntilItIsGivenUp() {
        run((widget, pass) -> pass.claim("queue", widget.spec().text()));
        readyWidget("a", "{text: old}");

        edit("a", "{text: new}");
        String message = kube.awaitReady("widgets", "a").condition("Leftovers").text("message");
        assertThat(message).startsWith("The queue old is no longer claimed");

        annotate("a", message.replaceAll(".* annotation |\\.$", ""), "null");
        kube.await("widgets", "a", widget -> !widget.at("status").toJson().contains("Leftovers"));
        eventually(() -> assertThat(names("leases")).hasSize(1));
        readyWidget("b", "{text: old}");
    }

    @Test
    void primaryIsNotReadyWhileItsPasswordIsInstalled() {
        run((widget, pass) -> pass.credential("auth")
                .install(password ->
                        calls.add(kube.get("widgets", "a").condition("Ready").text("status"))));
        readyWidget("a", "{}");

        kube.delete("secrets", "auth");

        eventually(() -> assertThat(calls).hasSize(2));
        assertThat(calls).doesNotContain("True");
        kube.awaitReady("widgets", "a");
    }

    @Test
    void cleanUpThatRequiresWhatIsGoneIsToldOfHold() {
        TeardownIT.Hooked operator = new TeardownIT.Hooked();
        operator.hook = (widget, pass) -> pass.require(V1Secret.class, "gone");
        start(operator);
        readyWidget("a", "{}");

        kube.delete("widgets", "a");

        assertThat(awaitNotReady("a", "gone").text("message")).contains("pass.hold");
    }

    @Test
    void claimHasOneWinnerAcrossShardsAndPassesOnWhenThatGoes() {
        for (String shard : List.of("even", "odd")) {
            properties.put("reckon.label-selector", "shard=" + shard);
            Script each = new Script();
            each.logic = this::claim;
            start(each);
        }

        IntStream.range(0, 8)
                .parallel()
                .forEach(i -> kube.create("{apiVersion: test.reckon.dev/v1, kind: Widget, metadata: {name: w" + i
                        + ", labels: {shard: " + (i % 2 == 0 ? "even" : "odd") + "}}, spec: {}}"));

        kube.awaitList(
                "widgets",
                all -> all.stream()
                                .filter(each ->
                                        each.condition("Ready").text("message").contains("belongs to Widget"))
                                .count()
                        == 7);
        eventually(() -> assertThat(winners).hasSize(1));
        String winner = winners.iterator().next();
        kube.awaitReady("widgets", winner);
        kube.delete("widgets", winner);
        eventually(() -> assertThat(winners).hasSize(2));
    }

    @Test
    void claimSurvivesAReplaceAndARestoreWithNoLeaseButNotAFinalizerThatIsRemovedByHand() {
        App first = run(this::claim);
        Json before = readyWidget("a", "{}");
        first.close();
        assertThat(newFor).containsExactly("a");
        newFor.clear();
        kube.request(
                "PUT",
                "/apis/test.reckon.dev/v1/namespaces/" + namespace + "/widgets/a",
                "{apiVersion: test.reckon.dev/v1, kind: Widget, metadata: {name: a, resourceVersion: '"
                        + before.resourceVersion() + "'}, spec: {count: 1}}");
        App second = start(script);
        kube.awaitReady("widgets", "a");
        assertThat(newFor).isEmpty();

        second.close();
        kube.patch("widgets", "a", "{metadata: {finalizers: null}}");
        kube.delete("widgets", "a");
        names("leases").forEach(lease -> kube.delete("leases", lease));
        widget("0-first", "{}");
        kube.create("{apiVersion: test.reckon.dev/v1, kind: Widget, metadata: {name: a, annotations: "
                + before.at("metadata.annotations").toJson() + "}, spec: {}}");
        App third = start(script);
        kube.awaitReady("widgets", "a");
        assertThat(newFor).isEmpty();
        awaitNotReady("0-first", "/a");

        third.close();
        kube.patch("widgets", "a", "{metadata: {finalizers: null}}");
        kube.delete("widgets", "a");
        start(script);
        kube.awaitReady("widgets", "0-first");
        assertThat(newFor).containsExactly("0-first");
    }

    @Test
    void issuedValueRestartsItsPodsOnceForEachVersion() {
        closing(new WorkloadSimulator(kube).automatic());
        App app = run((widget, pass) -> pass.restartingOn(
                        pass.credential("token").version(widget.spec().count()).issuedBy(() -> {
                            calls.add("token-" + calls.size());
                            return calls.get(calls.size() - 1);
                        }))
                .apply(Manifests.deployment("web", "")));
        readyWidget("a", "{}");

        edit("a", "{count: 1}");
        kube.awaitReady("widgets", "a");
        app.nudge("a");

        assertThat(calls).hasSize(2);
        assertThat(kube.get("secrets", "token").map("data"))
                .containsOnly(entry("password", Base64.getEncoder().encodeToString("token-1".getBytes(UTF_8))));
        assertThat(kube.get("deployments", "web").number("metadata.generation")).isLessThanOrEqualTo(3);
    }

    /** Installs a password, and then fails if the Widget says so. */
    private void installing(Widget widget, Pass pass) {
        pass.credential("auth")
                .entry("user", widget.spec().text())
                .version(widget.spec().text())
                .install(password -> {
                    calls.add(password);
                    if (isAnnotated(widget, "failing")) {
                        throw new IllegalStateException("The answer was lost.");
                    }
                });
    }

    @Test
    void passwordIsInstalledAgainIfAnEditIsUndoneWhileItsInstallationIsInDoubt() {
        run(this::installing);
        readyWidget("a", "{text: ann}");
        kube.patch("widgets", "a", "{metadata: {annotations: {failing: 'yes'}}, spec: {count: 1}}");
        kube.awaitReady("widgets", "a");
        String first = calls.get(0);
        kube.patch("secrets", "auth", "{stringData: {password: edited}}");
        awaitNotReady("a", "The answer was lost");

        kube.patch("secrets", "auth", "{stringData: {password: '" + first + "'}}");
        annotate("a", "failing", "null");

        kube.awaitReady("widgets", "a");
        eventually(() -> assertThat(calls).contains("edited").endsWith(first));
    }

    @Test
    void entriesChangeOnlyWithThePassword() {
        run(this::installing);
        readyWidget("a", "{text: ann}");
        Map<String, String> before = kube.get("secrets", "auth").map("data");

        kube.patch("widgets", "a", "{metadata: {annotations: {failing: 'yes'}}, spec: {text: bob}}");
        awaitNotReady("a", "The answer was lost");
        assertThat(kube.get("secrets", "auth").map("data")).containsAllEntriesOf(before);

        annotate("a", "failing", "null");
        kube.awaitReady("widgets", "a");
        assertThat(kube.get("secrets", "auth").map("data"))
                .doesNotContainValue(before.get("user"))
                .doesNotContainValue(before.get("password"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"once", "install", "issuedBy"})
    void newPasswordThatAnErrorQuotesIsShownNowhere(String call) {
        Consumer<String> fail = password -> {
            calls.add(password);
            throw new IllegalStateException("Bad SQL: ALTER ROLE app PASSWORD '" + password + "'");
        };
        run((widget, pass) -> {
            switch (call) {
                case "once" ->
                    pass.once(V1Secret.class, "auth", () -> {
                        fail.accept("hunter2-once");
                        return null;
                    });
                case "install" -> pass.credential("auth").install(fail::accept);
                default ->
                    pass.credential("auth").issuedBy(() -> {
                        fail.accept("hunter2-issued");
                        return "";
                    });
            }
        });
        widget("a", "{}");

        assertThat(awaitNotReady("a", "IllegalStateException").toJson() + awaitEvent("Error"))
                .doesNotContain(calls.get(0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"App_DB", "taken"})
    void supplierOfAOnceChildDoesNotRunForANameThatWillNotDo(String name) {
        kube.apply("{apiVersion: v1, kind: Secret, metadata: {name: taken}}");
        run((widget, pass) -> pass.once(V1Secret.class, name, () -> {
            calls.add("supplier");
            return new V1Secret();
        }));
        widget("a", "{}");

        awaitNotReady("a", name);
        assertThat(calls).isEmpty();
    }

    @Test
    void planRunsNoEffectAndListsEach() {
        Plannable operator = new Plannable();
        operator.logic = (widget, pass) -> {
            pass.once(V1Secret.class, "once", () -> {
                calls.add("supplier");
                return new V1Secret();
            });
            pass.credential("auth").install(calls::add);
            pass.outside("The role is granted.", () -> calls.add("grant"));
        };
        widget("a", "{}");

        assertThat(Plan.of(plane.kubeconfig(), namespace, operator).toString())
                .contains("Secret " + namespace + "/once", "/auth is installed", "The role is granted.");
        assertThat(calls).isEmpty();
    }
}
