package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.testkit.Json;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Secret;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a pass makes outside the cluster is made once, and never forgotten. */
class RememberIT extends OnACluster {
    private final Map<String, String> idsByKey = new ConcurrentHashMap<>();
    private final Set<String> things = ConcurrentHashMap.newKeySet();
    private final TeardownIT.Hooked operator = new TeardownIT.Hooked();
    private volatile Runnable duringCall = () -> {};

    @BeforeEach
    void script() {
        operator.logic = (widget, pass) -> {
            pass.apply(
                    widget.name() + "-before", data(String.valueOf(widget.spec().count())));
            widget.status(new Widget.Status(pass.remember("thing", this::create), 0));
        };
        operator.hook = (widget, pass) -> pass.remembered("thing").ifPresent(things::remove);
    }

    private String create(String key) {
        String id = idsByKey.computeIfAbsent(key, unused -> {
            String made = UUID.randomUUID().toString();
            things.add(made);
            return made;
        });
        duringCall.run();
        return id;
    }

    private void loseAnswers() {
        duringCall = () -> {
            throw new IllegalStateException("no answer");
        };
    }

    private void onceDuringCall(Runnable action) {
        duringCall = () -> {
            duringCall = () -> {};
            action.run();
        };
    }

    @Test
    void exceptionsEditsAndAReplaceMakeNoTwinAndACopyGetsItsOwn() {
        start(operator);
        loseAnswers();
        widget("a", "{}");
        awaitNotReady("a", "no answer");
        onceDuringCall(() -> edit("a", "{count: 1}"));
        String id = kube.awaitReady("widgets", "a").text("status.echo");
        Json annotations = kube.get("widgets", "a").at("metadata.annotations");
        kube.patch("widgets", "a", "{metadata: {annotations: null}}");
        kube.await("widgets", "a", widget -> widget.at("metadata.annotations").equals(annotations));
        assertThat(things).containsExactly(id);

        kube.create("{apiVersion: test.reckon.dev/v1, kind: Widget, metadata: {name: copy, annotations: "
                + annotations.toJson() + "}, spec: {}}");
        assertThat(kube.awaitReady("widgets", "copy").text("status.echo")).isNotEqualTo(id);
        kube.delete("widgets", "copy");
        kube.awaitGone("widgets", "copy");
        assertThat(things).containsExactly(id);
    }

    @Test
    void deletionDuringTheCallLeaksNothing() {
        start(operator);
        onceDuringCall(() -> kube.delete("widgets", "a"));
        widget("a", "{}");

        kube.awaitGone("widgets", "a");
        assertThat(idsByKey).hasSize(1);
        assertThat(things).isEmpty();
    }

    @Test
    void cleanUpOnAnotherReplicaRepeatsTheOpenCallAndWritesNothingElse() {
        App first = start(operator);
        loseAnswers();
        widget("a", "{}");
        awaitNotReady("a", "no answer");
        first.close();
        duringCall = () -> {};
        edit("a", "{count: 1}");
        kube.delete("widgets", "a");
        proxy.clearRequests();

        start(operator);

        kube.awaitGone("widgets", "a");
        assertThat(idsByKey).hasSize(1);
        assertThat(things).isEmpty();
        assertThat(requests("patch", "configmaps")).isEmpty();
    }

    @Test
    void cleanUpThatCannotReachTheCallWaitsAndSaysWhy() {
        operator.logic = (widget, pass) -> {
            pass.require(V1Secret.class, "login");
            pass.remember("thing", this::create);
        };
        Runnable login = () -> kube.apply("{apiVersion: v1, kind: Secret, metadata: {name: login}}");
        login.run();
        App first = start(operator);
        loseAnswers();
        widget("a", "{}");
        awaitNotReady("a", "no answer");
        first.close();
        duringCall = () -> {};
        kube.delete("secrets", "login");
        kube.delete("widgets", "a");
        start(operator);
        awaitNotReady(
                "a",
                "login to exist. Restore what reconcile needs, or remove the annotation script.remembered.reckon.dev/thing");

        login.run();

        kube.awaitGone("widgets", "a");
        assertThat(things).isEmpty();
    }

    @Test
    void replayWritesNothingThroughTheClusterBeanAndEveryOpenCallIsSettledBeforeTheHook() {
        AtomicReference<App> app = new AtomicReference<>();
        configMap("registry", "{}");
        Consumer<Map<String, String>> register = entries -> app.get()
                .cluster()
                .update(
                        app.get()
                                .cluster()
                                .get(V1ConfigMap.class, new Ref(namespace, "registry"))
                                .orElseThrow(),
                        map -> map.setData(entries));
        operator.logic = (widget, pass) -> {
            register.accept(Map.of("a", String.valueOf(widget.spec().count())));
            if (!things.contains(pass.remember("first", key -> things.add("first") ? "first" : "twin"))) {
                throw new IllegalStateException("the first thing is gone");
            }
            pass.remember("second", this::create);
        };
        operator.hook = (widget, pass) -> {
            pass.remembered("first").ifPresent(things::remove);
            pass.remembered("second").ifPresent(things::remove);
        };
        app.set(start(operator));
        loseAnswers();
        widget("a", "{}");
        awaitNotReady("a", "no answer");
        app.get().close();
        duringCall = () -> {};
        edit("a", "{count: 1}");
        kube.delete("widgets", "a");

        app.set(launch(operator));

        kube.awaitGone("widgets", "a");
        assertThat(things).isEmpty();
        assertThat(kube.get("configmaps", "registry").text("data.a")).isEqualTo("0");
    }

    @Test
    void openCallOfTheHookItselfIsLeftForTheHookToRepeat() {
        operator.hook = (widget, pass) -> {
            Optional<String> thing = pass.remembered("thing");
            things.remove(pass.remember("backup", this::create));
            thing.ifPresent(things::remove);
        };
        App first = start(operator);
        readyWidget("a", "{}");
        loseAnswers();
        kube.delete("widgets", "a");
        awaitNotReady("a", "no answer");
        first.close();
        duringCall = () -> {};

        start(operator);

        kube.awaitGone("widgets", "a");
        assertThat(things).isEmpty();
    }

    @Test
    void definiteRefusalDoesNotHoldTheDeletion() {
        operator.logic = (widget, pass) -> pass.remember("thing", key -> {
            throw new TerminalException("too large");
        });
        start(operator);
        widget("a", "{}");
        awaitNotReady("a", "too large");

        kube.delete("widgets", "a");

        kube.awaitGone("widgets", "a");
    }

    @Test
    void deletionWhileAKeyIsBeingStoredMakesNoCall() {
        start(operator);
        proxy.once(request -> request.subresource().equals("status")
                        && request.body().toJson().contains("remembered/thing"))
                .after(request -> kube.delete("widgets", "a"));

        widget("a", "{}");

        kube.awaitGone("widgets", "a");
        assertThat(idsByKey).isEmpty();
    }

    @Test
    void historyShowsWhatAFailedPassDropped() {
        App app = run((widget, pass) -> {
            widget.status(new Widget.Status("id", 0));
            throw new TerminalException("broken");
        });
        widget("a", "{}");

        assertThat(app.entry("a").passes().get(0).droppedFields()).contains("status.echo");
    }
}
