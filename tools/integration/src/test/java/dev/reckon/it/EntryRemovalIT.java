package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.Setup;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Status entries and finalizers go when they should, and nothing goes with them. */
@Execution(ExecutionMode.SAME_THREAD) // One test removes the CRD.
class EntryRemovalIT extends OnACluster {
    @Kind(group = "test.reckon.dev", version = "v1")
    static final class Track extends CustomResource<Track.Spec, Void> {
        record Spec(String router) {}
    }

    @Operator(
            writesStatusOf = Track.class,
            formerFinalizers = "example.com/old",
            selectors = @Operator.Selector(kind = Track.class, labels = "!hidden"))
    static class Switches extends Scripted<Widget> {
        volatile Map<String, ?> key = Map.of("controller", "us");

        Switches() {
            prunes = false;
            logic = (widget, pass) -> {
                pass.byIndex(Track.class, "router", widget.spec().text())
                        .forEach(track -> pass.statusEntry(track, "parents", key, Map.of("accepted", true)));
                pass.prune();
            };
        }

        @Override
        public void setUp(Setup setup) {
            setup.index(Track.class, "router", track -> List.of(track.spec().router()));
        }

        @Override
        public boolean handles(Widget widget) {
            return !widget.spec().text().equals("theirs");
        }
    }

    private final Switches switches = new Switches();

    @BeforeEach
    void installATrack() {
        kube.installCrds(
                Crds.of("Track", true).replace("{type: object, x-kubernetes-preserve-unknown-fields: true}", """
                {type: object, properties: {spec: {type: object, x-kubernetes-preserve-unknown-fields: true},
                 status: {type: object, properties: {parents: {type: array, items: {type: object, properties: {
                   controller: {type: string}, zone: {type: string}, accepted: {type: boolean}}}}}}}}"""));
        kube.apply("{apiVersion: test.reckon.dev/v1, kind: Track, metadata: {name: one}, spec: {router: x}}");
    }

    private List<Json> entries() {
        return kube.get("tracks", "one").list("status.parents");
    }

    @Test
    void entriesInManyNamespacesTakeFewWritesOfTheRecordAndStillGo() {
        List<Kube> homes =
                Stream.generate(() -> plane.kube().newNamespace()).limit(24).toList();
        homes.forEach(home -> home.apply(
                "{apiVersion: test.reckon.dev/v1, kind: Track, metadata: {name: far}, spec: {router: wide}}"));
        properties.put(
                "reckon.namespaces",
                homes.stream().map(Kube::namespace).collect(Collectors.joining(",", namespace + ",", "")));
        App first = start(switches);
        readyWidget("neighbour", "{text: x}");
        settle();
        readyWidget("a", "{text: wide}");
        proxy.awaitSilence(QUIET);
        assertThat(proxy.writes())
                .filteredOn(write -> write.resource().equals("widgets"))
                .hasSizeLessThan(homes.size());
        first.close();
        assertThat(homes)
                .allSatisfy(home -> assertThat(home.get("tracks", "far").list("status.parents"))
                        .hasSize(1));
        assertThat(kube.get("widgets", "a").text("metadata.annotations['switches.entries.reckon.dev/keys']"))
                .contains("\"namespaces\":[\"*\"]");

        homes.get(0).patch("tracks", "far", "{spec: {router: other}}");
        homes.get(1).patch("tracks", "far", "{metadata: {labels: {hidden: 'true'}}}");
        start(new Switches());
        homes.subList(0, 2)
                .forEach(home -> home.await(
                        "tracks", "far", track -> track.list("status.parents").isEmpty()));
        kube.delete("widgets", "a");
        kube.awaitGone("widgets", "a");

        assertThat(homes)
                .allSatisfy(home -> assertThat(home.get("tracks", "far").list("status.parents"))
                        .isEmpty());
        // Another resource has the same key in one namespace.
        assertThat(entries()).hasSize(1);
        assertThat(proxy.writes()).noneMatch(write -> write.name().equals("one"));
    }

    @Test
    void formerOperatorKeepsItsFinalizerOnAResourceThatWentBackToIt() {
        start(switches);
        readyWidget("a", "{text: x}");
        edit("a", "{text: theirs}");
        kube.await("widgets", "a", widget -> !widget.has("metadata.finalizers"));

        kube.patch("widgets", "a", "{metadata: {finalizers: [example.com/old]}}");
        proxy.awaitSilence(QUIET);

        assertThat(kube.get("widgets", "a").text("metadata.finalizers")).contains("example.com/old");
    }

    @Test
    void keyThatTheSchemaDropsLeavesNothingInTheList() {
        switches.key = Map.of("controler", "us");
        start(switches);

        widget("a", "{text: x}");
        awaitNotReady("a", "drops the key");

        assertThat(entries()).isEmpty();
    }

    @Test
    void primariesThatShareAnEntryAndGoTogetherRemoveIt() {
        App first = start(switches);
        for (String name : List.of("a", "b")) {
            readyWidget(name, "{text: x}");
            kube.patch("widgets", name, "{metadata: {finalizers: [reckon.dev/switches, example.com/hold]}}");
        }
        first.close();
        List.of("a", "b").forEach(name -> kube.delete("widgets", name));

        start(new Switches());

        kube.await("tracks", "one", track -> track.list("status.parents").isEmpty());
    }

    @Test
    void objectThatAnIndexCannotReadKeepsItsEntry() {
        start(switches);
        readyWidget("a", "{text: x}");

        kube.patch("tracks", "one", "{spec: {router: []}}");
        proxy.awaitSilence(QUIET);

        assertThat(entries()).hasSize(1);
    }

    @Test
    void keyThatGainsAFieldReplacesItsEntry() {
        App app = start(switches);
        readyWidget("a", "{text: x}");

        switches.key = Map.of("controller", "us", "zone", "east");
        app.nudge("a");

        assertThat(entries()).map(entry -> entry.text("zone")).containsExactly("east");
    }

    @Test
    void finalizerGoesOnceTheKindOfTheEntriesHasGone() {
        App first = start(switches);
        readyWidget("a", "{text: x}");
        readyWidget("b", "{text: x}");
        first.close();
        kube.delete("customresourcedefinitions", "tracks.test.reckon.dev");
        kube.awaitGone("customresourcedefinitions", "tracks.test.reckon.dev");
        edit("a", "{text: theirs}");
        kube.delete("widgets", "b");

        launch(new Switches());

        kube.await("widgets", "a", widget -> !widget.has("metadata.finalizers"));
        kube.awaitGone("widgets", "b");
    }

    @Test
    void keyThatLeavesOutAFieldSparesTheItemOfAPrimaryThatHasIt() {
        switches.logic = (widget, pass) -> {
            Map<String, String> key =
                    widget.name().equals("a") ? Map.of("controller", "us") : Map.of("controller", "us", "zone", "east");
            pass.list(Track.class).forEach(track -> pass.statusEntry(track, "parents", key, Map.of("accepted", true)));
            pass.prune();
        };
        App app = start(switches);
        readyWidget("b", "{text: x}");
        readyWidget("a", "{text: x}");
        settle();

        app.nudge("a");
        assertThat(entries()).map(entry -> entry.text("zone")).containsExactly("east", "");
        assertThat(proxy.writes()).isEmpty();

        kube.delete("widgets", "a");
        kube.awaitGone("widgets", "a");
        assertThat(proxy.writes())
                .filteredOn(write -> write.resource().equals("tracks"))
                .hasSize(1);
        assertThat(entries()).map(entry -> entry.text("zone")).containsExactly("east");
    }
}
