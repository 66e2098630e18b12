package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Cluster;
import dev.reckon.Operator;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Request;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The resource and its status are written in one pass, and no one's update is lost. */
class PrimaryWritesIT extends OnACluster {
    private static boolean isPrimaryWrite(Request request) {
        return request.isWrite() && request.resource().equals("widgets");
    }

    @Test
    void newResourceCostsOnePassThreeWritesAndNoRead() {
        App app = run(OnACluster::page);
        settle();
        Json ready = readyWidget("a", "{text: hello}");
        proxy.awaitSilence(QUIET);

        assertThat(proxy.requests())
                .map(Request::toString)
                .containsExactly("apply configmaps/a 201", "patch widgets/a 200", "patch widgets/a/status 200");
        assertThat(ready.text("metadata.labels.length") + ready.text("status.echo"))
                .isEqualTo("5hello");
        assertThat(ready.has("metadata.finalizers")).isFalse();
        assertThat(app.entry("a").resource().reconciles()).isEqualTo(1);
    }

    @Test
    void conflictsAreReplayedCountedAndNotLogged() {
        App app = run(OnACluster::page);
        AtomicInteger races = new AtomicInteger();
        proxy.times(4, PrimaryWritesIT::isPrimaryWrite)
                .before(request ->
                        kube.patchStatus("widgets", "a", "{status: {other" + races.incrementAndGet() + ": kept}}"));
        Json ready = readyWidget("a", "{text: hello}");
        proxy.awaitSilence(QUIET);

        assertThat(ready.map("status")).containsKeys("other1", "other2", "other3", "other4", "echo");
        assertThat(script.passes).as("a replay does not rerun the reconciler").hasValue(1);
        assertThat(app.entry("a").resource().conflicts()).isEqualTo(4);
        assertThat(app.count("reckon.conflicts")).isEqualTo(4);
        assertThat(logs.warnings(namespace)).isEmpty();
    }

    @Test
    void labelChangeCarriedByAReplayStillCausesAPass() {
        run((widget, pass) -> widget.status(
                new Widget.Status(String.valueOf(widget.getMetadata().getLabels()), 0)));
        proxy.once(PrimaryWritesIT::isPrimaryWrite)
                .before(request -> kube.patch("widgets", "a", "{metadata: {labels: {late: label}}}"));
        widget("a", "{}");

        kube.await("widgets", "a", widget -> widget.text("status.echo").contains("late"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"widgets", "widgets/status"})
    void statusNeverClaimsASpecThatItWasNotComputedFrom(String write) {
        run(OnACluster::page);
        proxy.once(request -> request.is("patch", write)).before(request -> edit("a", "{text: newer spec}"));
        widget("a", "{text: old}");
        Json ready =
                kube.await("widgets", "a", widget -> widget.isReady() && widget.number("metadata.generation") == 2);

        assertThat(ready.text("status.echo") + ready.text("metadata.labels.length"))
                .isEqualTo("newer spec10");
        assertThat(proxy.writes())
                .noneMatch(request -> request.reply().text("status.echo").equals("old"));
    }

    @Test
    void patchIsDroppedWhenSomeoneTouchedItsFields() {
        run((widget, pass) -> widget.status(new Widget.Status(
                "x", (widget.status() == null ? 0 : widget.status().count()) + 1)));
        proxy.once(PrimaryWritesIT::isPrimaryWrite)
                .before(request -> kube.patchStatus("widgets", "a", "{status: {count: 10}}"));

        assertThat(readyWidget("a", "{}").number("status.count")).isEqualTo(11);
    }

    @Test
    void updateRunsItsEditAgainOnAFreshCopy() {
        Cluster cluster = start(script).cluster();
        configMap("a", "{key: '1'}");
        V1ConfigMap stale = cluster.list(V1ConfigMap.class).get(0);
        proxy.holdWatches("configmaps");
        configMap("a", "{key: '10', other: kept}");

        cluster.update(
                stale,
                map -> map.putDataItem(
                        "key", String.valueOf(Integer.parseInt(map.getData().get("key")) + 1)));

        assertThat(kube.get("configmaps", "a").map("data")).isEqualTo(Map.of("key", "11", "other", "kept"));
    }

    @Test
    void concurrentUpdatesLoseNothing() {
        Cluster cluster = start(script).cluster();
        configMap("a", "{key: '0'}");
        V1ConfigMap counter = cluster.list(V1ConfigMap.class).get(0);
        Runnable increments = () -> IntStream.range(0, 10)
                .forEach(i -> cluster.update(
                        counter,
                        map -> map.putDataItem(
                                "key",
                                String.valueOf(Integer.parseInt(map.getData().get("key")) + 1))));

        Stream.generate(() -> CompletableFuture.runAsync(increments, task -> new Thread(task).start()))
                .limit(3)
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(kube.get("configmaps", "a").text("data.key")).isEqualTo("30");
    }

    @Test
    void passThatChangesTheSpecObservesTheGenerationThatItMade() {
        run((widget, pass) ->
                widget.spec(new Widget.Spec("default", 0, null, widget.spec().parts())));
        widget("a", "{unknown: kept, parts: [{name: p, size: 1, extra: kept}]}");
        Json ready = kube.await("widgets", "a", widget -> widget.isReady() && widget.has("spec.text"));
        proxy.awaitSilence(QUIET);

        assertThat(ready.number("status.observedGeneration")).isEqualTo(2);
        assertThat(ready.text("spec.unknown") + ready.text("spec.parts[0].extra"))
                .isEqualTo("keptkept");
        assertThat(script.passes).hasValue(1);
    }

    @Test
    void reconcilerMayAlsoUpdateItsPrimaryByHand() {
        App app = run((widget, pass) -> {
            pass.update(widget, same -> same.annotation("early", "yes"));
            widget.label("late", "yes");
        });
        Json ready = readyWidget("a", "{}");
        proxy.awaitSilence(QUIET);

        assertThat(ready.text("metadata.annotations.early") + ready.text("metadata.labels.late"))
                .isEqualTo("yesyes");
        assertThat(app.entry("a").resource()).matches(view -> view.conflicts() == 0 && view.reconciles() == 1);
    }

    @Test
    void nullRemovesAFieldAndOthersFieldsAndConditionsStay() {
        run((widget, pass) -> {
            widget.status(new Widget.Status(widget.spec().text(), 0));
            pass.condition("Fast", widget.spec().text() != null, "Checked", "");
        });
        readyWidget("a", "{text: x}");
        kube.patchStatus("widgets", "a", """
                {status: {foreign: kept, conditions: [{type: Theirs, status: 'True'},
                  {type: Ready, status: 'True', lastTransitionTime: '2020-01-01T00:00:00Z'},
                  {type: Fast, status: 'True', lastTransitionTime: '2020-01-01T00:00:00Z'}]}}""");
        edit("a", "{text: null}");
        Json ready = kube.awaitReady("widgets", "a");

        assertThat(ready.map("status")).containsKeys("foreign", "count").doesNotContainKey("echo");
        assertThat(ready.condition("Theirs").exists()).isTrue();
        assertThat(ready.condition("Ready").text("lastTransitionTime")).startsWith("2020");
        assertThat(ready.condition("Fast").text("lastTransitionTime")).doesNotStartWith("2020");
    }

    @Test
    void failedPassReportsItsCauseAndWritesNothingElse() {
        run((widget, pass) -> {
            widget.label("half", "done");
            widget.status(new Widget.Status(null, 0));
            if (widget.spec().count() == 0) {
                throw new IOException("the disk is full");
            }
        });
        widget("a", "{}");
        assertThat(awaitNotReady("a", "IOException: the disk is full").number("observedGeneration"))
                .isEqualTo(1);
        assertThat(kube.get("widgets", "a").has("metadata.labels")).isFalse();

        edit("a", "{count: 1}");
        assertThat(kube.awaitReady("widgets", "a").has("status.count"))
                .as("a zero is written too")
                .isTrue();
    }

    @Test
    void othersStatusWakesNoOneAndTheirMetadataDoes() {
        App app = run(OnACluster::page);
        readyWidget("a", "{text: x}");
        String version =
                kube.patchStatus("widgets", "a", "{status: {foreign: 1}}").resourceVersion();
        app.awaitEntry("a", view -> version.equals(view.observedResourceVersion()));
        proxy.awaitSilence(QUIET);
        assertThat(script.passes).hasValue(1);

        int passes = 1;
        for (String change : List.of("labels: {a: b}", "annotations: {a: b}", "finalizers: [example.com/x]")) {
            kube.patch("widgets", "a", "{metadata: {" + change + "}}");
            int expected = ++passes;
            app.awaitEntry("a", view -> view.reconciles() == expected);
        }
    }

    @Operator(wakeOnStatus = true)
    static class StatusWatcher extends Scripted<Widget> {}

    @Test
    void statusWakesByOptInButOwnStatusNever() {
        StatusWatcher watcher = new StatusWatcher();
        App app = start(watcher);
        readyWidget("a", "{}");
        kube.patchStatus("widgets", "a", "{status: {foreign: 1}}");
        app.awaitEntry("a", view -> view.reconciles() == 2);
        proxy.awaitSilence(QUIET);

        assertThat(watcher.passes).hasValue(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void resourceDeletedDuringAPassIsNotResurrectedAndItsSuccessorStartsClean(boolean recreated) {
        run(OnACluster::page);
        var race = proxy.once(request -> request.is("patch", "widgets/status")).before(request -> {
            kube.delete("widgets", "a");
            if (recreated) {
                widget("a", "{text: second}");
            }
        });
        widget("a", "{text: first}");
        race.awaitHit();
        if (recreated) {
            kube.await(
                    "widgets",
                    "a",
                    widget -> widget.isReady() && widget.text("status.echo").equals("second"));
            assertThat(kube.get("configmaps", "a").text("data.key")).isEqualTo("second");
        }
        proxy.awaitSilence(QUIET);

        assertThat(kube.find("widgets", "a").isPresent()).isEqualTo(recreated);
        assertThat(proxy.writes())
                .noneMatch(request -> request.reply().text("status.echo").equals("first"));
        assertThat(logs.warnings(namespace)).isEmpty();
    }

    @Test
    void restoredStatusThatNamesALaterGenerationIsCorrected() {
        run((widget, pass) -> {});
        readyWidget("a", "{}");

        kube.patchStatus("widgets", "a", "{status: {observedGeneration: 2}}");

        kube.await("widgets", "a", widget -> widget.number("status.observedGeneration") == 1);
    }
}
