package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reckon.Cluster;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.internal.view.State;
import dev.reckon.testkit.FaultRule;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Request;
import io.kubernetes.client.openapi.models.V1Condition;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Resources that are other controllers', and lists in a status that several of them write. */
class SharingIT extends OnACluster {
    private static final String OTHERS =
            "{controller: istio, router: a, section: http}, {controller: istio, router: a, section: https}";

    @Kind(group = "test.reckon.dev", version = "v1")
    static final class Lane extends CustomResource<Lane.Spec, Lane.Status> {
        record Spec(List<String> routers, String host) {}

        record Status(List<Parent> parents) {}

        record Parent(String controller, String router) {}
    }

    @Operator(owns = V1ConfigMap.class, writesStatusOf = Lane.class)
    static class Routers extends Scripted<Widget> {
        volatile Function<Widget, Map<String, ?>> key = widget -> Map.of("controller", "us", "router", widget.name());

        Routers() {
            prunes = false;
            logic = (widget, pass) -> {
                pass.apply(widget.name(), data("routes"));
                for (Lane lane : pass.list(Lane.class)) {
                    if (lane.spec().routers().contains(widget.name())) {
                        V1Condition accepted = new V1Condition()
                                .type("Accepted")
                                .status("True")
                                .lastTransitionTime(OffsetDateTime.now(ZoneOffset.UTC));
                        pass.statusEntry(
                                lane,
                                "parents",
                                key.apply(widget),
                                Map.of("host", lane.spec().host(), "conditions", List.of(accepted)));
                    }
                }
                if (widget.spec().count() == 0) {
                    pass.prune();
                }
            };
        }

        @Override
        public boolean handles(Widget widget) {
            return widget.spec().text().equals("ours") && !isAnnotated(widget, "moved");
        }
    }

    @Operator(
            name = "routers",
            owns = V1ConfigMap.class,
            writesStatusOf = Lane.class,
            selectors = @Operator.Selector(kind = Lane.class, labels = "!hidden"))
    static class SelectiveRouters extends Routers {}

    private final Routers routers = new Routers();

    @BeforeEach
    void installLanes() {
        // The server gives each entry a default, and refuses one host.
        synchronized (SharingIT.class) {
            kube.installCrds(
                    Crds.of("Lane", true).replace("{type: object, x-kubernetes-preserve-unknown-fields: true}", """
                {type: object, properties: {spec: {type: object, x-kubernetes-preserve-unknown-fields: true},
                          status: {type: object, properties: {parents: {type: array, items: {
                            type: object, x-kubernetes-preserve-unknown-fields: true,
                            properties: {weight: {type: integer, default: 1}, host: {type: string, maxLength: 6}}}}}}}}"""));
        }
    }

    private void lane(String name, String router, String host) {
        kube.apply("{apiVersion: test.reckon.dev/v1, kind: Lane, metadata: {name: %s}, spec: {routers: [%s], host: %s}}"
                .formatted(name, router, host));
    }

    private Json awaitEntries(String lane, String... hosts) {
        return kube.await(
                "lanes",
                lane,
                found -> found.list("status.parents").stream()
                        .filter(item -> item.text("controller").equals("us"))
                        .map(item -> item.text("host"))
                        .toList()
                        .equals(List.of(hosts)));
    }

    @Test
    void resourceThatIsNotOursGetsNoWriteAndIsCountedApartOnAStandbyToo() {
        properties.put("reckon.leader-election.enabled", true);
        properties.put("reckon.leader-election.lease-name", "routers");
        App leader = start(routers);
        widget("theirs", "{text: theirs}");
        widget("unclear", "{}");
        readyWidget("a", "{text: ours}");
        App standby = start(new Routers());

        assertThat(leader.awaitEntry("theirs", view -> view.state() == State.IGNORED)
                        .resource()
                        .reconciles())
                .isZero();
        standby.awaitEntry("theirs", view -> view.state() == State.IGNORED);
        standby.awaitEntry("a", view -> view.state() == State.READY);
        leader.awaitEntry("unclear", view -> view.state() == State.FAILED);
        proxy.awaitSilence(QUIET);
        assertThat(proxy.writes()).map(Request::name).containsOnly("a");
        assertThat(kube.list("events"))
                .map(event -> event.text("involvedObject.name"))
                .doesNotContain("theirs", "unclear");
    }

    @Test
    void resourceThatChangesHandsLosesOurEntriesAndFinalizerAndKeepsItsChildren() {
        start(routers);
        lane("one", "a", "x");
        assertThat(readyWidget("a", "{text: ours}").list("metadata.finalizers")).hasSize(1);
        awaitEntries("one", "x");

        edit("a", "{text: theirs}");

        awaitEntries("one");
        assertThat(kube.await("widgets", "a", widget -> !widget.has("metadata.finalizers"))
                        .number("status.observedGeneration"))
                .isEqualTo(1);
        assertThat(names("configmaps")).containsExactly("a");
    }

    @Test
    void resourceThatChangesHandsDuringAPassGetsNoStatus() {
        App app = start(routers);
        proxy.once(request -> request.is("patch", "widgets/status")).before(request -> annotate("a", "moved", "away"));
        widget("a", "{text: ours}");

        app.awaitEntry("a", view -> view.state() == State.IGNORED);
        assertThat(kube.get("widgets", "a").has("status")).isFalse();
    }

    @Test
    void entryIsWrittenOnceMendedAndRemovedAndOthersStayAsTheyAre() {
        App app = start(routers);
        lane("one", "a", "x");
        List<Json> others = kube.patchStatus("lanes", "one", "{status: {parents: [" + OTHERS + "]}}")
                .list("status.parents");
        readyWidget("a", "{text: ours}");
        Json first = awaitEntries("one", "x");
        settle();
        app.nudge("a");
        proxy.assertWrites();

        lane("one", "a", "z");
        assertThat(awaitEntries("one", "z").at("status.parents[2].conditions"))
                .isEqualTo(first.at("status.parents[2].conditions"));
        kube.patchStatus("lanes", "one", "{status: {parents: [" + OTHERS + "]}}");
        awaitEntries("one", "z");

        edit("a", "{count: 1}");
        kube.awaitReady("widgets", "a");
        lane("one", "", "z");
        settle();
        awaitEntries("one", "z");
        edit("a", "{count: 0}");
        assertThat(awaitEntries("one").list("status.parents")).isEqualTo(others);
    }

    @Test
    void entryGoesIfItsReasonWentWhileTheOperatorWasDownOrItsObjectLeftTheSelector() {
        App first = start(new SelectiveRouters());
        List.of("left", "hidden", "later", "stays").forEach(name -> lane(name, "a", "x"));
        readyWidget("a", "{text: ours}");
        awaitEntries("stays", "x");
        first.close();
        lane("left", "", "x");
        kube.patch("lanes", "hidden", "{metadata: {labels: {hidden: z}}}");
        start(new SelectiveRouters());
        awaitEntries("left");
        awaitEntries("hidden");

        kube.patch("lanes", "later", "{metadata: {labels: {hidden: z}}}");
        awaitEntries("later");
        awaitEntries("stays", "x");
        kube.delete("widgets", "a");
        kube.awaitGone("widgets", "a");
        assertThat(kube.get("lanes", "stays").list("status.parents")).isEmpty();
    }

    @Test
    void refusedDeletedOrUnfitObjectsHoldUpNoOtherEntry() {
        start(routers);
        lane("bad", "a", "too-long");
        List.of("denied", "doomed", "good", "unfit").forEach(name -> lane(name, "a", "x"));
        FaultRule policy = proxy.always(
                        request -> request.isWrite() && request.name().equals("denied"))
                .fail(403);
        proxy.once(request -> request.isWrite() && request.name().equals("doomed"))
                .before(request -> kube.delete("lanes", "doomed"));

        assertThat(readyWidget("a", "{text: ours}").condition("EntriesRefused").text("message"))
                .contains("bad and 1 more", "host");
        assertThat(awaitEvent("EntriesRefused")).contains("status.parents of Lane");
        awaitEntries("unfit", "x");
        kube.patch("lanes", "unfit", "{spec: {host: []}}");
        lane("good", "", "x");
        awaitEntries("good");
        awaitEntries("unfit", "x");

        policy.close();
        awaitEntries("denied", "x");
        lane("bad", "a", "short");
        kube.await("widgets", "a", widget -> !widget.condition("EntriesRefused").exists());
    }

    @Test
    void primariesThatShareAKeyLeaveEachOthersEntriesAlone() {
        routers.key = widget -> Map.of("controller", "us");
        start(routers);
        lane("one", "a", "x");
        lane("two", "b", "z");
        readyWidget("a", "{text: ours}");
        readyWidget("b", "{text: ours}");
        proxy.awaitSilence(QUIET);
        assertThat(requests("patch", "lanes/status")).hasSize(2);

        lane("one", "", "x");
        awaitEntries("one");
        kube.delete("widgets", "a");
        kube.awaitGone("widgets", "a");
        assertThat(requests("patch", "lanes/status")).hasSize(3);
    }

    @Test
    void forgedKeyRemovesNobodysEntry() {
        start(routers);
        lane("one", "", "x");
        kube.patchStatus("lanes", "one", "{status: {parents: [" + OTHERS + "]}}");
        kube.create("""
                {apiVersion: test.reckon.dev/v1, kind: Widget, spec: {text: ours}, metadata: {name: a, annotations: {
                  routers.entries.reckon.dev/keys: '{"for": "%1$s/a", "claims": [{"group": "test.reckon.dev", "kind": "Lane",
                    "list": "parents", "key": {"controller": "istio"}, "namespaces": ["%1$s"]}]}'}}}""".formatted(namespace));

        kube.awaitReady("widgets", "a");
        assertThat(kube.get("lanes", "one").list("status.parents")).hasSize(2);
    }

    @Test
    void updateThroughAPartialClassKeepsEachItemsFieldsAndMayTouchOnlyTheStatus() {
        lane("one", "a", "x");
        kube.patchStatus("lanes", "one", "{status: {parents: [{controller: mine}, " + OTHERS + "]}}");
        Cluster cluster = start(routers).cluster();
        eventually(() -> assertThat(cluster.list(Lane.class)).hasSize(1));
        Lane lane = cluster.list(Lane.class).get(0);

        eventually(() -> cluster.update(
                lane,
                latest -> latest.status()
                        .parents()
                        .removeIf(item -> item.controller().equals("mine"))));

        assertThat(kube.get("lanes", "one").list("status.parents"))
                .map(item -> item.text("section"))
                .containsExactly("http", "https");
        assertThatThrownBy(() -> cluster.update(lane, latest -> latest.label("a", "b")))
                .hasMessageContaining("Add its class to writes");
    }
}
