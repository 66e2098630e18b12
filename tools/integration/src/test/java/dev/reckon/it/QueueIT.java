package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.reckon.Pass;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.controller.Trigger;
import dev.reckon.internal.history.Cause;
import dev.reckon.internal.history.ResourceDetail;
import dev.reckon.internal.history.Write;
import dev.reckon.internal.view.State;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.WorkloadSimulator;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** When passes run. */
class QueueIT extends OnACluster {
    @Test
    void failuresAreRetriedUntilTheyStopAndLoggedOnce() {
        App app = run((widget, pass) -> {
            if (script.passes.get() < 6) {
                throw new IllegalStateException("not yet");
            }
        });
        readyWidget("a", "{}");

        assertThat(app.awaitEntry("a", view -> view.state() == State.READY)
                        .resource()
                        .lastError())
                .contains("not yet");
        assertThat(app.count("reckon.requeues", "reason", "retry")).isEqualTo(5);
        assertThat(logs.warnings(namespace))
                .singleElement()
                .asString()
                .contains("ERROR", "reconciler=script", "resource=" + namespace + "/a");
    }

    @Test
    void terminalErrorWaitsForAChange() {
        App app = run((widget, pass) -> {
            if (widget.spec().count() == 0) {
                throw new TerminalException("Set a count.");
            }
        });
        widget("a", "{}");
        awaitNotReady("a", "Set a count.");
        assertThat(app.entry("a").resource().nextRequeueAt()).isNull();

        edit("a", "{count: 1}");
        kube.awaitReady("widgets", "a");
        assertThat(script.passes).hasValue(2);
    }

    @Test
    void requeueAfterTakesTheShortestDelay() {
        App app = run((widget, pass) -> {
            pass.requeueAfter(Duration.ofHours(1));
            if (script.passes.get() == 1) {
                pass.requeueAfter(Duration.ofMillis(50));
            }
        });
        widget("a", "{}");
        ResourceDetail detail = app.awaitEntry("a", view -> view.requeues() == 2);

        assertThat(detail.passes().get(0).causes()).extracting(Cause::type).containsExactly(Trigger.Type.TIMER);
        assertThat(detail.resource().nextRequeueAt()).isAfter(Instant.now().plus(Duration.ofMinutes(55)));
    }

    @Test
    void waitForIsNoErrorAndIsLookedAtAgain() {
        AtomicBoolean done = new AtomicBoolean();
        App app = run((widget, pass) -> {
            if (!done.get()) {
                pass.waitFor("the backup to finish");
            }
        });
        widget("a", "{}");
        awaitNotReady("a", "Waiting for the backup to finish.");
        done.set(true);
        kube.awaitReady("widgets", "a");

        assertThat(app.entry("a").resource().lastError()).isNull();
    }

    @Test
    void resyncAsksTheServerAboutEveryChild() {
        properties.put("reckon.reconcilers.script.resync", "500ms");
        App app = run(OnACluster::page);
        readyWidget("a", "{text: x}");

        eventually(() -> assertThat(app.entry("a").passes()).anySatisfy(pass -> {
            assertThat(pass.causes()).extracting(Cause::type).containsExactly(Trigger.Type.RESYNC);
            assertThat(pass.writes()).extracting(Write::outcome).containsExactly(WriteResult.Outcome.NO_OP);
        }));
    }

    @Test
    void eightWorkersRunAtOnceButNeverTwoForOneResource() throws Exception {
        CountDownLatch gate = new CountDownLatch(1);
        Set<String> busy = ConcurrentHashMap.newKeySet();
        AtomicBoolean overlapped = new AtomicBoolean();
        App app = run((widget, pass) -> {
            overlapped.compareAndSet(false, !busy.add(widget.name()));
            gate.await();
            busy.remove(widget.name());
        });
        widget("w0", "{}");
        eventually(() -> assertThat(busy).hasSize(1));
        IntStream.range(1, 6).forEach(i -> edit("w0", "{count: " + i + "}"));
        IntStream.range(1, 10).forEach(i -> widget("w" + i, "{}"));
        eventually(() -> assertThat(app.overview().reconcilers().get(0))
                .matches(view -> view.busyWorkers() == 8 && view.queueDepth() == 2));
        gate.countDown();
        kube.awaitList("widgets", widgets -> widgets.stream().allMatch(Json::isReady));

        assertThat(overlapped).isFalse();
        assertThat(script.passes).as("five edits make one more pass").hasValue(11);
    }

    @Test
    void editsGoAheadOfTheBacklogOfARestart() {
        App first = start(script);
        IntStream.range(0, 12).forEach(i -> readyWidget("w" + i, "{}"));
        first.close();
        edit("w7", "{count: 1}");
        List<String> order = new CopyOnWriteArrayList<>();
        CountDownLatch gate = new CountDownLatch(1);
        properties.put("reckon.workers", 1);
        App app = run((widget, pass) -> {
            order.add(widget.name());
            gate.await();
        });
        eventually(() -> assertThat(order).hasSize(1));
        edit("w3", "{count: 1}");
        app.awaitEntry("w3", view -> view.generation() == 2);
        gate.countDown();

        eventually(() -> assertThat(order).hasSize(12).startsWith("w7", "w3"));
    }

    @Test
    void pausedResourceGetsNoPassUntilItIsResumed() {
        App app = run(OnACluster::page);
        readyWidget("a", "{text: x}");
        Ref ref = new Ref(namespace, "a");
        assertThat(app.registry().pause("script", ref)).isTrue();
        edit("a", "{text: z}");
        app.awaitEntry("a", view -> view.generation() == 2 && view.state() == State.PAUSED);
        kube.await("widgets", "a", widget -> widget.condition("Paused").exists());
        settle();
        proxy.assertSilent(QUIET);

        app.registry().resume("script", ref);
        assertThat(kube.awaitReady("widgets", "a").text("status.echo")).isEqualTo("z");
        assertThat(app.registry().enqueue("script", new Ref(namespace, "unknown"), ""))
                .isFalse();
        assertThatThrownBy(() -> app.registry().pause("typo", ref)).hasMessageContaining("[script]");
    }

    @Test
    void hungPassIsShownAsStuckWritesNoMoreAndHoldsUpNoOne() {
        properties.put("reckon.workers", 1);
        properties.put("reckon.pass-timeout", "3s");
        Semaphore release = new Semaphore(0);
        AtomicReference<App> app = new AtomicReference<>();
        List<Throwable> refusals = new CopyOnWriteArrayList<>();
        app.set(run((widget, pass) -> {
            if (widget.name().equals("hung") && refusals.isEmpty()) {
                release.acquireUninterruptibly();
                refusals.add(catchThrowable(() -> pass.apply("late", data("1"))));
                refusals.add(catchThrowable(() -> app.get()
                        .cluster()
                        .create(data("1")
                                .metadata(
                                        new V1ObjectMeta().namespace(namespace).name("late")))));
                widget.label("late", "yes");
            }
        }));
        widget("hung", "{}");
        app.get().awaitEntry("hung", view -> view.state() == State.STUCK);
        awaitNotReady("hung", "did not end within 3 s, and was at dev.reckon.it.");
        readyWidget("other", "{}");
        assertThat(app.get().isLive()).isTrue();
        release.release();

        assertThat(kube.awaitReady("widgets", "hung").has("metadata.labels")).isFalse();
        assertThat(refusals)
                .hasSize(2)
                .allSatisfy(refusal -> assertThat(refusal).hasMessageContaining("timed out"));
        assertThat(kube.list("configmaps")).isEmpty();
        assertThat(app.get().count("reckon.reconciles", "result", "timeout")).isEqualTo(1);
    }

    @Test
    void errorDoesNotCostTheWorker() {
        properties.put("reckon.workers", 1);
        App app = run((widget, pass) -> {
            if (widget.name().equals("bad")) {
                throw new StackOverflowError();
            }
        });
        widget("bad", "{}");
        awaitNotReady("bad", "StackOverflowError");

        assertThat(readyWidget("good", "{}").isReady() && app.isLive()).isTrue();
    }

    @Test
    void passThatIsKeptCannotBeUsedLater() {
        AtomicReference<Pass> kept = new AtomicReference<>();
        App app = run((widget, pass) -> kept.set(pass));
        readyWidget("a", "{}");
        app.entry("a");

        assertThatThrownBy(() -> kept.get().apply("late", data("1"))).hasMessageContaining("inject Cluster");
    }

    @Test
    void waitForKeepsItsPollWhileAChildHasFailed() {
        AtomicBoolean done = new AtomicBoolean();
        run((widget, pass) -> {
            pass.apply(Manifests.job("j", "app"));
            if (!done.get()) {
                pass.waitFor("something outside");
            }
            widget.status(new Widget.Status(done.get() ? "done" : "waiting", 0));
        });
        widget("a", "{}");
        new WorkloadSimulator(kube).failJob("j");
        awaitNotReady("a", "it has failed");

        done.set(true);

        kube.await("widgets", "a", widget -> widget.text("status.echo").equals("done"));
    }

    @Test
    void slowIndexFunctionHoldsUpNeitherOtherResourcesNorTimeouts() {
        properties.put("reckon.pass-timeout", "2s");
        Semaphore gate = new Semaphore(0);
        closing(() -> gate.release(1000));
        script.arrangements = setup -> setup.index(Widget.class, "text", widget -> {
            if (widget.name().equals("slow")) {
                gate.acquireUninterruptibly();
            }
            return List.of("any");
        });
        App app = run((widget, pass) -> {
            if (widget.spec().count() > 0) {
                pass.byIndex(Widget.class, "text", "any");
            }
        });
        readyWidget("reader", "{count: 1}");

        readyWidget("slow", "{}");
        edit("reader", "{count: 2}");

        awaitNotReady("reader", "did not end within");
        readyWidget("other", "{}");
        gate.release(1000);
        app.awaitEntry("reader", view -> view.state() == State.READY);
    }

    @Test
    void eventsBeyondThoseThatAPassCanHoldStillBringAPass() {
        CountDownLatch gate = new CountDownLatch(1);
        configMap("input", "{key: old}");
        App app = run((widget, pass) -> {
            String seen = pass.require(V1ConfigMap.class, "input").getData().get("key");
            gate.await();
            widget.status(new Widget.Status(seen, 0));
        });
        widget("a", "{}");
        proxy.awaitRequest(request -> request.isWatch() && request.target().contains("input"));

        // None of these is news, and they leave no room for the one that is.
        IntStream.rangeClosed(1, 4096).forEach(i -> kube.patchStatus("widgets", "a", "{status: {noise: " + i + "}}"));
        String last = kube.get("widgets", "a").resourceVersion();
        app.awaitEntry("a", view -> last.equals(view.observedResourceVersion()));
        configMap("input", "{key: new}");
        eventually(() -> assertThat(app.cluster()
                        .get(V1ConfigMap.class, new Ref(namespace, "input"))
                        .orElseThrow()
                        .getData())
                .containsValue("new"));
        gate.countDown();

        kube.await("widgets", "a", widget -> widget.text("status.echo").equals("new"));
    }
}
