package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.TerminalException;
import dev.reckon.testkit.FaultRule;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import io.kubernetes.client.openapi.models.V1Pod;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each thing that can happen to the record of a primary, and what must follow. */
class RecordIT extends OnACluster {
    private static final String NOTE = "script.remembered.reckon.dev/thing";
    private static final String KEY = "reckon-record-key";

    // The service has forgotten every key, so a repeated call makes a twin.
    private final Set<String> things = ConcurrentHashMap.newKeySet();
    private final Set<String> used = ConcurrentHashMap.newKeySet();
    private final TeardownIT.Hooked operator = new TeardownIT.Hooked();

    @Kind(group = "test.reckon.dev", version = "v1")
    static final class Closed extends CustomResource<Widget.Spec, Widget.Status> {}

    @Operator(name = "script")
    static class OfClosed extends Scripted<Closed> {}

    @Operator(name = "script")
    static class Bare extends Scripted<Widget> {}

    @BeforeEach
    void script() {
        operator.logic = (widget, pass) -> widget.status(new Widget.Status(remember(pass), 0));
        operator.hook = (widget, pass) -> pass.remembered("thing").ifPresent(things::remove);
    }

    private String remember(Pass pass) {
        String id = pass.remember("thing", key -> {
            String made = UUID.randomUUID().toString();
            things.add(made);
            return made;
        });
        used.add(id);
        return id;
    }

    private Json create(Kube in, String name, String annotations) {
        return in.create("{apiVersion: test.reckon.dev/v1, kind: Widget, metadata: {name: " + name + ", annotations: "
                + annotations + "}, spec: {}}");
    }

    private String formatTwo(String name, String id) {
        return "{" + NOTE + ": '{\"key\":\"k\",\"value\":\"" + id + "\",\"for\":\"" + namespace + "/" + name + "\"}'}";
    }

    private String idOf(String name) {
        return kube.awaitReady("widgets", name).text("status.echo");
    }

    /**
     * Returns the annotations of a resource that has made its thing, and leaves only the thing, as a lost cluster does.
     */
    private String backUp() {
        App first = start(operator);
        String annotations = readyWidget("a", "{}").at("metadata.annotations").toJson();
        first.close();
        kube.patch("widgets", "a", "{metadata: {finalizers: null}}");
        kube.delete("widgets", "a");
        return annotations;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void replaceIsUndoneAlsoIfTheOperatorWasDown(boolean down) {
        App first = start(operator);
        Json before = readyWidget("a", "{}");
        if (down) {
            first.close();
        }

        kube.request(
                "PUT",
                "/apis/test.reckon.dev/v1/namespaces/" + namespace + "/widgets/a",
                "{apiVersion: test.reckon.dev/v1, kind: Widget, metadata: {name: a, resourceVersion: '"
                        + before.resourceVersion() + "'}, spec: {count: 1}}");
        if (down) {
            start(operator);
        }

        assertThat(kube.awaitReady("widgets", "a").at("metadata.annotations"))
                .isEqualTo(before.at("metadata.annotations"));
        assertThat(things).containsExactly(before.text("status.echo"));
    }

    @Test
    void idThatIsRemovedOrOverwrittenIsPutBack() {
        start(operator);
        Json before = readyWidget("a", "{}");

        for (String annotations : List.of("{" + NOTE + ": null}", formatTwo("a", "stolen"), "{" + NOTE + ": '{'}")) {
            kube.patch("widgets", "a", "{metadata: {annotations: " + annotations + "}}");
            kube.await(
                    "widgets",
                    "a",
                    widget -> widget.at("metadata.annotations").equals(before.at("metadata.annotations")));
        }

        assertThat(used).containsExactly(before.text("status.echo"));
    }

    @Test
    void copyWithEveryNameReplacedStartsWithNoRecord() {
        start(operator);
        Json original = readyWidget("orders", "{}");

        create(kube, "trial", original.at("metadata.annotations").toJson().replace("orders", "trial"));

        assertThat(idOf("trial")).isNotEqualTo(original.text("status.echo"));
        kube.delete("widgets", "trial");
        kube.awaitGone("widgets", "trial");
        assertThat(things).containsExactly(original.text("status.echo"));
    }

    @Test
    void idOfSomeoneElseIsNeverUsedSignedOrNot() {
        Kube other = kube.newNamespace();
        properties.put("reckon.namespaces", namespace + "," + other.namespace());
        App app = start(operator);
        Json victim = readyWidget("a", "{}");
        String id = victim.text("status.echo");

        create(other, "a", victim.at("metadata.annotations").toJson().replace(namespace, other.namespace()));
        create(other, "b", formatTwo("b", id).replace(namespace, other.namespace()));

        assertThat(other.awaitReady("widgets", "a").text("status.echo")).isNotEqualTo(id);
        other.await(
                "widgets",
                "b",
                widget -> widget.condition("Ready").text("reason").equals("RecordNotTrusted"));
        app.close();
        App restarted = start(operator);
        restarted.entry("a");
        for (String name : List.of("a", "b")) {
            other.delete("widgets", name);
            other.awaitGone("widgets", name);
        }
        assertThat(things).containsExactly(id);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a key from the configuration, long enough"})
    void restoreWithTheKeyHolds(String configured) {
        properties.put("reckon.record-key", configured);
        String annotations = backUp();
        start(operator);

        create(kube, "a", annotations);

        assertThat(things).containsExactly(idOf("a"));
        assertThat(names("secrets").contains(KEY)).isEqualTo(configured.isEmpty());
    }

    @Test
    void recordOutlivesItsKeyByItsStatusAndIsSignedAnew() {
        App first = start(operator);
        Json before = readyWidget("a", "{}");
        first.close();
        kube.delete("secrets", KEY);

        App second = start(operator);

        String annotations = kube.await(
                        "widgets",
                        "a",
                        widget -> !widget.at("metadata.annotations").equals(before.at("metadata.annotations")))
                .at("metadata.annotations")
                .toJson();
        second.close();
        kube.patch("widgets", "a", "{metadata: {finalizers: null}}");
        kube.delete("widgets", "a");
        create(kube, "a", annotations);
        start(operator);
        assertThat(things).containsExactly(idOf("a")).containsExactly(before.text("status.echo"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"key", "trust"})
    void restoreWithoutTheKeyWaitsForAnAdministrator(String cure) {
        String annotations = backUp();
        String secret = kube.get("secrets", KEY).at("data").toJson();
        kube.delete("secrets", KEY);
        used.clear();
        String uid = create(kube, "a", annotations).uid();
        App second = start(operator);

        assertThat(awaitNotReady("a", "not signed").text("message"))
                .contains(NOTE, "Secret " + namespace + "/" + KEY, "reckon.trusted-records=" + uid);
        assertThat(used).isEmpty();
        assertThat(names("secrets"))
                .as("a new key would be in the way of the restored one")
                .isEmpty();

        if (cure.equals("key")) {
            kube.create("{apiVersion: v1, kind: Secret, metadata: {name: " + KEY + "}, data: " + secret + "}");
        } else {
            second.close();
            properties.put("reckon.trusted-records", uid);
            start(operator);
        }
        assertThat(things).containsExactly(idOf("a"));
    }

    @Test
    void recordOfFormatTwoIsSignedOnce() {
        String note = create(kube, "a", formatTwo("a", "old"))
                .map("metadata.annotations")
                .get(NOTE);
        kube.patchStatus("widgets", "a", "{status: {conditions: [{type: Ready, status: 'False', reason: Waiting}]}}");
        App first = start(operator);
        assertThat(idOf("a")).isEqualTo("old");
        assertThat(kube.get("widgets", "a").map("metadata.annotations"))
                .containsEntry(NOTE, note)
                .containsKey("script.record.reckon.dev/signatures");
        first.close();

        kube.patch("widgets", "a", "{metadata: {annotations: null}}");
        kube.patch("widgets", "a", "{metadata: {annotations: " + formatTwo("a", "stolen") + "}}");
        start(operator);

        kube.await(
                "widgets",
                "a",
                widget -> note.equals(widget.map("metadata.annotations").get(NOTE)));
        assertThat(used).containsExactly("old");
        assertThat(things).isEmpty();
    }

    @Test
    void recordOfFormatTwoFromABackupIsSignedOnceAnAdministratorTrustsIt() {
        create(kube, "a", formatTwo("a", "old"));
        App first = start(operator);
        awaitNotReady("a", "not signed");
        first.close();

        properties.put("reckon.trusted-records", kube.get("widgets", "a").uid());
        start(operator);

        assertThat(idOf("a")).isEqualTo("old");
        assertThat(kube.get("widgets", "a").map("metadata.annotations"))
                .containsKey("script.record.reckon.dev/signatures");
    }

    @Operator(name = "script")
    static class Picky implements Reconciler<Widget> {
        @Override
        public void reconcile(Widget widget, Pass pass) {
            if (widget.spec().count() == 0) {
                throw new TerminalException("It needs a count.");
            }
            widget.status(new Widget.Status(pass.remember("thing", key -> "own"), 0));
        }
    }

    @Test
    void noteThatIsAddedWhileTheOperatorIsDownDoesNotPassForFormatTwoForWantOfAKey() {
        try (App unused = start(new Picky())) {
            widget("a", "{}");
            awaitNotReady("a", "needs a count");
        }
        kube.patch("widgets", "a", "{metadata: {annotations: " + formatTwo("a", "stolen") + "}, spec: {count: 1}}");

        start(new Picky());

        assertThat(kube.await("widgets", "a", found -> found.condition("Ready").number("observedGeneration") == 2)
                        .text("status.echo"))
                .isNotEqualTo("stolen");
    }

    @Test
    void noteThatWasRefusedOnceDoesNotPassForFormatTwoAfterARestart() {
        operator.logic = (widget, pass) -> {
            if (widget.spec().count() > 0) {
                remember(pass);
            }
        };
        App first = start(operator);
        readyWidget("a", "{}");
        kube.patch("widgets", "a", "{metadata: {annotations: " + formatTwo("a", "stolen") + "}, spec: {count: 1}}");
        awaitNotReady("a", "not signed");
        first.close();

        start(operator).entry("a");

        assertThat(used).isEmpty();
    }

    @Test
    void trustInAllRecordsEndsWithTheResourcesThatWereThereAtTheStart() {
        properties.put("reckon.trusted-records", "all");
        start(operator);
        readyWidget("first", "{}");

        create(kube, "a", formatTwo("a", "stolen"));

        awaitNotReady("a", "not signed");
    }

    @Test
    void operatorThatMayNotHaveTheKeyMakesNothingAndNamesTheCure() {
        String rules = "[{apiGroups: ['', test.reckon.dev], resources: [%s, widgets, widgets/status], verbs: ['*']}]";
        grantOnly(rules.formatted("events"));
        Bare bare = new Bare();
        bare.logic = operator.logic;
        start(bare);

        widget("a", "{}");
        assertThat(awaitNotReady("a", KEY).text("message")).contains("Grant \"get\"", "reckon.record-key");
        assertThat(things).isEmpty();

        grantOnly(rules.formatted("events, secrets"));
        assertThat(idOf("a")).isIn(things);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void forgedNoteIsNotBelievedWhileTheKeyIsDeniedOrAfterwards(boolean keyIsLost) {
        App first = start(operator);
        Json victim = readyWidget("a", "{}");
        first.close();
        if (keyIsLost) {
            kube.delete("secrets", KEY);
        }
        create(kube, "b", formatTwo("b", victim.text("status.echo")));
        FaultRule denial = proxy.always(request -> request.name().equals(KEY)).fail(403);
        used.clear();

        App second = start(operator);
        awaitNotReady("a", KEY);
        awaitNotReady("b", KEY);
        assertThat(used).isEmpty();
        assertThat(kube.get("widgets", "a").at("metadata.annotations")).isEqualTo(victim.at("metadata.annotations"));

        second.close();
        denial.close();
        start(operator);
        awaitNotReady("b", "not signed");
        assertThat(things).containsExactly(idOf("a"));
    }

    @Test
    void crdWithNoRoomInItsStatusCostsNoRepeatedWriteAndARunningOperatorStillPutsTheRecordBack() {
        kube.installCrds(Crds.of("Closed", true)
                .replace("{type: object, x-kubernetes-preserve-unknown-fields: true}", """
                {type: object, properties: {status: {type: object, properties: {observedGeneration: {type: integer},
                  conditions: {type: array, items: {type: object, x-kubernetes-preserve-unknown-fields: true}}}}}}
                """.replace("\n", "")));
        OfClosed closed = new OfClosed();
        closed.logic = (resource, pass) -> remember(pass);
        App app = start(closed);
        kube.create("{apiVersion: test.reckon.dev/v1, kind: Closed, metadata: {name: a}}");
        Json before = kube.awaitReady("closeds", "a");
        settle();
        app.nudge("a");
        assertThat(proxy.writes()).isEmpty();

        kube.patch("closeds", "a", "{metadata: {annotations: null}}");

        kube.await("closeds", "a", found -> found.at("metadata.annotations").equals(before.at("metadata.annotations")));
        assertThat(things).hasSize(1);
    }

    @Test
    void reconcilerThatRemembersNothingNeverAsksForTheKey() {
        Bare bare = new Bare();
        start(bare);

        assertThat(readyWidget("a", "{}").has("status.reckonRecords")).isFalse();

        assertThat(proxy.requests(request -> request.resource().equals("secrets")))
                .isEmpty();

        assertThat(proxy.writes()).hasSize(1);
    }

    @Test
    void objectInAnotherNamespaceCannotPassItselfOffAsAChild() {
        Kube other = kube.newNamespace();
        properties.put("reckon.namespaces", namespace + "," + other.namespace());
        App app = run(OnACluster::pool);
        String uid = readyWidget("a", "{count: 1}").uid();

        other.create("""
                {apiVersion: v1, kind: Pod, spec: {containers: [{name: main, image: app}]}, metadata: {name: planted,
                 labels: {reckon.dev/reconciler: script, reckon.dev/owner-uid: %1$s},
                 annotations: {reckon.dev/order: '0', reckon.dev/owner-uid: %1$s, reckon.dev/owner: Widget %2$s/a}}}
                """.formatted(uid, namespace));
        app.awaitEntry("a", view -> view.reconciles() > 1);
        edit("a", "{count: 2}");

        assertThat(kube.awaitReady("widgets", "a").number("status.count")).isEqualTo(2);
        kube.awaitList("pods", pods -> pods.size() == 2);
    }

    @Test
    void childrenInAnotherNamespaceAreCountedAlthoughTheirNoteIsLost() {
        Kube other = kube.newNamespace();
        properties.put("reckon.namespaces", namespace + "," + other.namespace());
        App first = run((widget, pass) -> {
            for (int i = pass.owned(V1Pod.class).size(); i < 2; i++) {
                V1Pod pod = pod("p-");
                pod.getMetadata().setNamespace(other.namespace());
                pass.create(pod);
            }
        });
        readyWidget("a", "{}");
        first.close();
        kube.patch("widgets", "a", "{metadata: {annotations: null}, spec: {count: 1}}");

        start(script);

        kube.awaitReady("widgets", "a");
        assertThat(other.list("pods")).hasSize(2);
    }

    @Test
    void recordFollowsItsKeyThroughADeletionAndARestoreThatComesLast() {
        start(operator);
        String seal = "script.record.reckon.dev/signatures";
        Function<Json, String> sealOf =
                widget -> widget.at("metadata.annotations").toJson().replaceFirst(".*" + seal, "");
        String first = sealOf.apply(readyWidget("a", "{}"));
        String backup = kube.get("secrets", KEY).at("data").toJson();

        kube.delete("secrets", KEY);
        kube.await("secrets", KEY);
        kube.await("widgets", "a", widget -> !sealOf.apply(widget).equals(first));

        kube.patch("secrets", KEY, "{data: " + backup + "}");
        kube.await("widgets", "a", widget -> sealOf.apply(widget).equals(first));
        assertThat(things).hasSize(1);
    }

    @Test
    void resultThatIsTooLongStillReachesTheCleanUp() {
        String id = "x".repeat(300_000);
        operator.logic = (widget, pass) -> pass.remember("thing", key -> {
            things.add(id);
            return id;
        });
        start(operator);
        widget("a", "{}");
        awaitNotReady("a", "at most 4096");

        kube.delete("widgets", "a");

        kube.awaitGone("widgets", "a");
        assertThat(things.size()).isZero();
    }

    @Test
    void callIsNotMadeIfItsResultMightFindNoRoom() {
        start(operator);
        create(kube, "a", "{filler: " + "x".repeat(255 * 1024) + "}");
        awaitNotReady("a", "no room");

        kube.delete("widgets", "a");

        kube.awaitGone("widgets", "a");
        assertThat(used).isEmpty();
    }

    @Test
    void forgottenNamesLeaveAndTheirKeysAreNotUsedAgain() {
        Set<String> keys = new HashSet<>();
        operator.logic = (widget, pass) -> {
            for (String name : List.of("one", "two", "one")) {
                pass.remember(name, key -> "" + keys.add(key));
                pass.forget(name);
            }
        };
        start(operator);

        assertThat(readyWidget("a", "{}").toJson()).doesNotContain("remembered");
        assertThat(keys).hasSize(3);
    }
}
