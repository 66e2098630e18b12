package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reckon.Ref;
import dev.reckon.testkit.FaultRule;
import dev.reckon.testkit.Request;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Writes and deletions that someone else comes between. */
class RacedWritesIT extends OnACluster {
    @Test
    void updateWritesTheResourceAndItsStatusAndGivesUpAfterTwentyConflicts() {
        App app = start(script);
        readyWidget("a", "{}");
        Widget widget = app.cluster().get(Widget.class, new Ref(namespace, "a")).orElseThrow();
        app.cluster().update(widget, latest -> {
            latest.label("seen", "yes");
            latest.status(new Widget.Status("edited", 1));
        });
        assertThat(kube.get("widgets", "a"))
                .matches(stored -> stored.has("metadata.labels.seen")
                        && stored.text("status.echo").equals("edited"));
        settle();

        FaultRule conflicts =
                proxy.always(request -> request.is("patch", "widgets")).fail(409);

        assertThatThrownBy(() -> app.cluster().update(widget, latest -> latest.label("seen", "twice")))
                .hasMessageContaining("others changed it 20 times");
        assertThat(conflicts.hits()).isEqualTo(20);
    }

    @Test
    void creationThatNeverGotAnAnswerIsFinishedUnderItsName() {
        run(OnACluster::pool);
        proxy.times(5, request -> request.is("create", "pods")).fail(504);
        readyWidget("a", "{count: 1}");

        assertThat(requests("create", "pods"))
                .hasSize(6)
                .map(request -> request.body().name())
                .containsOnly(kube.list("pods").get(0).name());
    }

    @Test
    void childThatIsRetainedOrHandedOnJustBeforeItsPruningStays() {
        run((widget, pass) -> {
            if (widget.spec().count() == 0) {
                pass.apply("retained", data("1"));
                pass.apply("taken", data("1"));
            }
        });
        readyWidget("a", "{}");
        Map.of(
                        "retained",
                        "{annotations: {reckon.dev/prune: 'false'}}",
                        "taken",
                        "{ownerReferences: [{apiVersion: v1, kind: Pod, name: other, uid: other, controller: true}]}")
                .forEach((name, metadata) -> proxy.once(request -> request.is("delete", "configmaps")
                                && request.name().equals(name))
                        .before(request -> kube.patch("configmaps", name, "{metadata: " + metadata + "}")));

        edit("a", "{count: 1}");
        kube.awaitReady("widgets", "a");

        assertThat(requests("delete", "configmaps")).map(Request::status).containsExactly(409, 409);
        assertThat(kube.list("configmaps")).hasSize(2);
    }

    @Test
    void terminatingChildIsCreatedAnewOnceItIsGone() {
        run(OnACluster::page);
        readyWidget("a", "{text: x}");
        String uid = kube.patch("configmaps", "a", "{metadata: {finalizers: [example.com/hold]}}")
                .uid();
        kube.delete("configmaps", "a");
        awaitNotReady("a", "held by example.com/hold");

        kube.patch("configmaps", "a", "{metadata: {finalizers: null}}");

        kube.await("configmaps", "a", map -> !map.uid().equals(uid));
    }

    @Test
    void labelThatSomeoneSetsDuringThePassIsSeenBeforeItIsWritten() {
        run((widget, pass) -> {
            if (!widget.getMetadata().getLabels().containsKey("tier")) {
                widget.label("tier", "default");
            }
        });
        proxy.once(request -> request.is("patch", "widgets"))
                .before(request -> kube.patch("widgets", "a", "{metadata: {labels: {tier: theirs}}}"));

        assertThat(readyWidget("a", "{}").text("metadata.labels.tier")).isEqualTo("theirs");
    }

    @Test
    void reconcilerThatSetsFinalizersKeepsReckonsOwn() {
        run((widget, pass) -> {
            pass.after(pass.apply("first", data("1"))).apply("second", data("1"));
            widget.getMetadata().addFinalizersItem("example.com/mine");
        });

        assertThat(readyWidget("a", "{}").text("metadata.finalizers"))
                .contains("example.com/mine", "reckon.dev/script");
    }

    @Test
    void updatesOfObjectsThatVanishMeanwhileJustRunAgain() {
        IntStream.range(0, 3).forEach(i -> configMap("m" + i, "{key: old}"));
        proxy.always(request -> request.is("patch", "configmaps"))
                .before(request -> kube.delete("configmaps", request.name()));
        App app = run((widget, pass) -> pass.list(V1ConfigMap.class)
                .forEach(map -> pass.update(map, latest -> latest.putDataItem("key", "new"))));

        readyWidget("a", "{}");

        assertThat(app.count("reckon.reconciles", "result", "error")).isZero();
    }
}
