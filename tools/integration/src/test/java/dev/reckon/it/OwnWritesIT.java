package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.reckon.Cluster;
import dev.reckon.Operator;
import dev.reckon.Ref;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Every read shows every write of ours, whatever the watch does. */
class OwnWritesIT extends OnACluster {
    private V1ConfigMap named(String name, String value) {
        return data(value).metadata(new V1ObjectMeta().namespace(namespace).name(name));
    }

    @Test
    void readsFollowCreateUpdateAndDeleteWhileTheWatchIsHeld() {
        script.arrangements = setup ->
                setup.index(V1ConfigMap.class, "value", map -> map.getData().values());
        Cluster cluster = start(script).cluster();
        proxy.holdWatches("configmaps");
        proxy.clearRequests();
        Ref ref = new Ref(namespace, "a");

        assertThat(cluster.list(V1ConfigMap.class)).isEmpty();
        V1ConfigMap created = cluster.create(named("a", "1"));
        assertThat(cluster.list(V1ConfigMap.class)).hasSize(1);
        assertThat(cluster.byIndex(V1ConfigMap.class, "value", "1")).hasSize(1);
        cluster.update(created, map -> map.putDataItem("key", "2"));
        assertThat(cluster.get(V1ConfigMap.class, ref).orElseThrow().getData()).containsExactly(entry("key", "2"));
        assertThat(cluster.byIndex(V1ConfigMap.class, "value", "1")).isEmpty();
        assertThat(cluster.byIndex(V1ConfigMap.class, "value", "2")).hasSize(1);
        cluster.delete(created);
        assertThat(cluster.get(V1ConfigMap.class, ref)).isEmpty();
        assertThat(cluster.listIn(V1ConfigMap.class, namespace)).isEmpty();
        assertThat(cluster.byIndex(V1ConfigMap.class, "value", "2")).isEmpty();

        assertThat(proxy.requests(request -> !request.isWrite())).isEmpty();
    }

    @Test
    void poolCreatesAndDeletesExactlyEnoughWhileTheWatchIsHeld() {
        App app = run(OnACluster::pool);
        proxy.holdWatches("pods");
        readyWidget("a", "{count: 5}");
        app.nudge("a");
        edit("a", "{count: 2}");
        assertThat(kube.awaitReady("widgets", "a").number("status.count")).isEqualTo(2);
        app.nudge("a");
        int passes = script.passes.get();
        proxy.releaseWatches("pods");
        proxy.awaitSilence(QUIET);

        assertThat(requests("create", "pods")).hasSize(5);
        assertThat(requests("delete", "pods")).hasSize(3);
        assertThat(requests("get", "pods")).isEmpty();
        assertThat(script.passes).as("late echoes wake no one").hasValue(passes);
    }

    @Test
    void podCreatedAndDeletedInsideAWatchGapIsReplaced() {
        run(OnACluster::pool);
        proxy.holdWatches("pods");
        readyWidget("a", "{count: 1}");
        String ghost = kube.list("pods").get(0).name();
        kube.delete("pods", ghost);
        proxy.expireWatches("pods");

        kube.awaitList("pods", pods -> pods.size() == 1 && !pods.get(0).name().equals(ghost));
    }

    @Test
    void reusedNameIsNotHiddenByTheOldObjectsDeletion() {
        Cluster cluster = start(script).cluster();
        cluster.list(V1ConfigMap.class);
        proxy.holdWatches("configmaps");
        V1ConfigMap first = cluster.create(named("a", "old"));
        cluster.delete(first);
        cluster.create(named("a", "new"));
        cluster.delete(first);
        configMap("marker", "{}");
        proxy.releaseWatches("configmaps");

        eventually(() -> assertThat(cluster.list(V1ConfigMap.class)).hasSize(2));
        assertThat(cluster.list(V1ConfigMap.class).get(0).getData()).containsEntry("key", "new");
    }

    @Test
    void lateReplyDoesNotBringBackADeletedObject() {
        Cluster cluster = start(script).cluster();
        cluster.list(V1ConfigMap.class);
        proxy.once(request -> request.is("create", "configmaps")).after(request -> {
            kube.delete("configmaps", "a");
            configMap("marker", "{}");
            eventually(() -> assertThat(cluster.get(V1ConfigMap.class, new Ref(namespace, "marker")))
                    .isPresent());
        });
        cluster.create(named("a", "1"));

        assertThat(cluster.get(V1ConfigMap.class, new Ref(namespace, "a"))).isEmpty();
    }

    @Test
    void childHandedToAnotherOwnerMovesAtOnce() {
        Map<String, Integer> owned = new ConcurrentHashMap<>();
        App app = run((widget, pass) -> {
            if (widget.spec().count() == 1) {
                pass.create(named("baton", "1"));
            }
            owned.put(widget.name(), pass.owned(V1ConfigMap.class).size());
        });
        String uid = readyWidget("b", "{}").uid();
        proxy.holdWatches("configmaps");
        readyWidget("a", "{count: 1}");
        edit("a", "{count: 0}");
        kube.awaitReady("widgets", "a");
        app.cluster()
                .update(
                        named("baton", ""),
                        map -> map.getMetadata()
                                .getOwnerReferences()
                                .get(0)
                                .name("b")
                                .uid(uid));
        app.nudge("a");
        app.nudge("b");

        assertThat(owned).containsOnly(entry("a", 0), entry("b", 1));
    }

    @Operator(owns = V1ConfigMap.class, selectors = @Operator.Selector(kind = V1ConfigMap.class, labels = "team=a"))
    static class Selective extends Scripted<Widget> {}

    @Test
    void writeThatLeavesTheSelectorHidesTheObjectAtOnce() {
        kube.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: in, labels: {team: a}}}");
        configMap("out", "{}");
        Cluster cluster = start(new Selective()).cluster();
        proxy.holdWatches("configmaps");
        assertThat(cluster.list(V1ConfigMap.class)).hasSize(1);

        cluster.update(
                cluster.list(V1ConfigMap.class).get(0), map -> map.getMetadata().putLabelsItem("team", "b"));

        assertThat(cluster.list(V1ConfigMap.class)).isEmpty();
    }

    @Test
    void terminatingObjectStaysVisibleAndItsEndWakesTheOwner() {
        run((widget, pass) -> {
            if (widget.spec().count() == 1 && pass.owned(V1ConfigMap.class).isEmpty()) {
                pass.create(data("1").metadata(new V1ObjectMeta().name("held").addFinalizersItem("example.com/hold")));
            } else if (widget.spec().count() == 0) {
                pass.owned(V1ConfigMap.class).forEach(pass::delete);
            }
            widget.status(new Widget.Status(null, pass.owned(V1ConfigMap.class).size()));
        });
        readyWidget("a", "{count: 1}");
        edit("a", "{count: 0}");
        assertThat(kube.awaitReady("widgets", "a").number("status.count")).isEqualTo(1);

        kube.patch("configmaps", "held", "{metadata: {finalizers: null}}");

        kube.await("widgets", "a", widget -> widget.number("status.count") == 0);
    }

    @Test
    void listsArePagedAndConsistent() {
        IntStream.range(0, 510).forEach(i -> configMap("c" + i, "{}"));
        assertThat(start(script).cluster().list(V1ConfigMap.class)).hasSize(510);

        assertThat(proxy.requests(request -> request.verb().equals("list")))
                .allMatch(list ->
                        list.query().containsKey("limit") && !list.query().containsKey("resourceVersion"))
                .anyMatch(list -> list.query().containsKey("continue"));
    }

    @Test
    void callersGetCopies() {
        Cluster cluster = start(script).cluster();
        cluster.list(V1ConfigMap.class);
        cluster.create(named("a", "1")).putDataItem("key", "changed");
        cluster.list(V1ConfigMap.class).get(0).putDataItem("key", "changed");

        assertThat(cluster.list(V1ConfigMap.class).get(0).getData()).containsEntry("key", "1");
    }
}
