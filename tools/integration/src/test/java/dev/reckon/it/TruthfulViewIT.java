package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Operator;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.Untyped;
import dev.reckon.internal.controller.Trigger;
import dev.reckon.internal.history.ChildView;
import dev.reckon.internal.history.ReconcilerView;
import dev.reckon.internal.history.ResourceDetail;
import dev.reckon.internal.history.ResourceView;
import dev.reckon.internal.view.ChildState;
import dev.reckon.internal.view.State;
import io.kubernetes.client.openapi.models.V1Container;
import io.kubernetes.client.openapi.models.V1Deployment;
import io.kubernetes.client.openapi.models.V1DeploymentSpec;
import io.kubernetes.client.openapi.models.V1EnvVar;
import io.kubernetes.client.openapi.models.V1LabelSelector;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1PodSpec;
import io.kubernetes.client.openapi.models.V1PodTemplateSpec;
import io.kubernetes.client.openapi.models.V1Secret;
import io.kubernetes.client.openapi.models.V1Service;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the read model shows is true, or is marked as stale, cut or unknown. */
class TruthfulViewIT extends OnACluster {
    private static Map<String, ChildState> children(ResourceDetail detail) {
        return detail.children().stream().collect(Collectors.toMap(ChildView::name, ChildView::status));
    }

    private static V1Deployment web() {
        Map<String, String> labels = Map.of("app", "web");
        V1Container container = new V1Container()
                .name("app")
                .image("app")
                .addEnvItem(new V1EnvVar().name("OURS").value("1"))
                .addEnvItem(new V1EnvVar().name("ALSO").value("1"));
        return new V1Deployment()
                .spec(new V1DeploymentSpec()
                        .selector(new V1LabelSelector().matchLabels(labels))
                        .template(new V1PodTemplateSpec()
                                .metadata(new V1ObjectMeta().labels(labels))
                                .spec(new V1PodSpec().addContainersItem(container))));
    }

    @Test
    void beforeTheFirstListNothingIsLoaded() {
        proxy.refuse();
        App app = launch(script);
        eventually(() -> assertThat(app.overview().staleSince()).isNotNull());
        assertThat(app.overview().reconcilers()).noneMatch(ReconcilerView::loaded);

        proxy.resume();

        eventually(() -> assertThat(app.overview().reconcilers()).allMatch(ReconcilerView::loaded));
    }

    @Test
    void standbyReadsStatesFromTheConditionsAndNamesTheLeadersPod() {
        properties.putAll(Map.of("reckon.leader-election.enabled", true, "reckon.leader-election.lease-name", "ours"));
        App leader = run((widget, pass) -> {
            if (widget.spec().count() == 1) {
                throw new TerminalException("It is broken.");
            } else if (widget.spec().count() == 2) {
                pass.require(V1Secret.class, "db");
            }
        });
        eventually(() -> assertThat(leader.overview().leader()).isTrue());
        App standby = start(new Script());

        IntStream.range(0, 3).forEach(count -> widget("w" + count, "{count: " + count + "}"));

        standby.awaitEntry(
                "w0",
                view -> view.state() == State.READY
                        && view.fromStatus()
                        && Long.valueOf(1).equals(view.observedGeneration()));
        standby.awaitEntry(
                "w1", view -> view.state() == State.FAILED && view.message().equals("It is broken."));
        standby.awaitEntry("w2", view -> view.state() == State.WAITING);
        assertThat(leader.entry("w2").resource().cause()).isEqualTo("wait for a Secret");
        assertThat(leader.entry("w2").reads()).containsExactly("Secret " + namespace + "/db");
        eventually(() -> assertThat(standby.overview().leaderPod())
                .isEqualTo(new Ref(namespace, leader.overview().replica())));
    }

    @Test
    void pausedResourceShowsWhatHasHappenedToItsChildrenAndThatItsDeletionWaits() {
        App app = run((widget, pass) -> {
            pass.after(pass.apply("gone", data("x"))).apply("edited", data("x"));
            pass.apply("same", data("x"));
        });
        readyWidget("a", "{}");
        app.registry().pause("script", new Ref(namespace, "a"));
        kube.await("widgets", "a", widget -> widget.condition("Paused").exists());

        kube.delete("configmaps", "gone");
        kube.patch("configmaps", "edited", "{data: {key: other}}");
        kube.delete("widgets", "a");

        eventually(() -> {
            ResourceDetail detail = app.entry("a");
            assertThat(children(detail))
                    .isEqualTo(Map.of(
                            "gone", ChildState.MISSING, "edited", ChildState.NOT_LOOKED_AT, "same", ChildState.READY));
            assertThat(detail.children()).noneMatch(ChildView::watchBehind);
            assertThat(detail.resource().message()).contains("deletion waits for Resume");
        });
    }

    @Test
    void failedPassKeepsTheStateOfWhatItReachedAndItsErrorIsDatedOnceItHeals() {
        kube.create("{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: open-sesame}}");
        App app = run((widget, pass) -> {
            pass.require(V1Secret.class, "db");
            pass.apply("reached", data("x"));
            if (widget.spec().count() == 1) {
                throw new TerminalException("no \u202e open-sesame", new NumberFormatException());
            }
            pass.apply("unreached", data("x"));
        });
        readyWidget("a", "{count: 0}");

        edit("a", "{count: 1}");

        ResourceDetail failed = app.awaitEntry("a", view -> view.state() == State.FAILED);
        assertThat(children(failed))
                .isEqualTo(Map.of("reached", ChildState.READY, "unreached", ChildState.NOT_LOOKED_AT));
        assertThat(failed.resource().message()).isEqualTo("no \ufffd [redacted]");
        assertThat(failed.passes().get(0).thrown().types())
                .containsExactly("dev.reckon.TerminalException", "java.lang.NumberFormatException");
        assertThat(failed.passes().get(0).thrown().frames())
                .anyMatch(frame -> frame.contains("TruthfulViewIT.java:"))
                .noneMatch(frame -> frame.contains("internal"));
        edit("a", "{count: 2}");
        ResourceView healed =
                app.awaitEntry("a", view -> view.state() == State.READY).resource();
        assertThat(healed.lastErrorAt())
                .isEqualTo(failed.resource().lastErrorAt())
                .isNotNull();
        assertThat(healed.cause()).isNull();
    }

    @Test
    void rivalIsNamedOnlyOnEvidenceItsNameFollowsAndAPassCanBeHadAtOnce() {
        App app = run((widget, pass) -> pass.apply("web", web()));
        widget("a", "{}");
        kube.await("deployments", "web");
        String env =
                "{spec: {template: {spec: {containers: [{name: app, image: app, env: [%s{name: ALSO, value: '1'}, {name: THEIRS, value: '1'}]}]}}}}";
        kube.as("bystander").patch("deployments", "web", env.formatted("{name: OURS, value: '1'}, "));
        Runnable mended = () -> kube.await(
                "deployments",
                "web",
                web -> web.text("spec.template.spec.containers[0].env[name=OURS].value")
                        .equals("1"));

        while (app.entry("a").resource().loop() == null) {
            kube.as("remover").patch("deployments", "web", env.formatted(""));
            mended.run();
        }

        assertThat(app.entry("a").resource().loop().rival()).isNull();
        assertThat(awaitEvent("LoopDetected")).contains("An unknown writer").doesNotContain("bystander");
        assertThat(app.entry("a").passes().get(0).causes()).noneMatch(cause -> "bystander".equals(cause.manager()));

        Runnable change =
                () -> kube.as("changer").patch("deployments", "web", env.formatted("{name: OURS, value: '2'}, "));
        for (int round = 0; round < 2; round++) {
            change.run();
            mended.run();
        }
        app.awaitEntry(
                "a", view -> view.loop() != null && "changer".equals(view.loop().rival()));
        change.run();
        app.awaitEntry("a", view -> view.nextRequeueAt() != null);
        app.nudge("a");
        kube.awaitList(
                "events",
                events ->
                        events.stream().anyMatch(event -> event.text("message").contains("\"changer\"")));
        assertThat(app.entry("a").passes().get(0).causes())
                .as("it ran before its time, and answered the rival's change too")
                .first()
                .matches(cause -> cause.type() == Trigger.Type.MANUAL);
        assertThat(app.entry("a").passes().get(0).causes()).anyMatch(cause -> "changer".equals(cause.manager()));
    }

    @Test
    void longListsGiveTheirTrueTotals() {
        App app = run(OnACluster::pool);
        readyWidget("a", "{count: 130}");
        eventually(() -> assertThat(app.entry("a").totalChildren()).isEqualTo(130));

        edit("a", "{count: 10}");

        eventually(() -> assertThat(app.entry("a").passes())
                .anyMatch(pass -> pass.totalWrites() == 121 && pass.writes().size() == 50));
        kube.delete("widgets", "a");
        app.awaitEntry("a", view -> view.deletedAt() != null);
    }

    @Operator(
            name = "script",
            owns = {Widget.class, V1Service.class})
    static class Nesting extends Scripted<Widget> {}

    @Test
    void nestedResourcesLeadToEachOtherAndKeysAndWarningsShow() {
        Nesting nesting = new Nesting();
        AtomicReference<String> key = new AtomicReference<>();
        nesting.logic = (widget, pass) -> {
            if (widget.name().equals("outer")) {
                pass.remember("bucket", given -> {
                    key.set(given);
                    return "id";
                });
                pass.apply("inner", new Widget());
                pass.apply(
                        Untyped.parse(
                                "{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {type: ExternalName, externalName: a.example, externalIPs: [192.0.2.1]}}"));
            }
        };
        App app = start(nesting);

        readyWidget("outer", "{}");

        ResourceDetail outer = app.entry("outer");
        assertThat(outer.children()).map(ChildView::reconciler).containsExactly("script", null);
        assertThat(app.entry("inner").owner())
                .isEqualTo(new ResourceDetail.Owner("script", "Widget", namespace, "outer"));
        assertThat(outer.remembered()).containsExactly(new ResourceDetail.Call("bucket", key.get(), true, true));
        assertThat(outer.warnings())
                .singleElement()
                .asString()
                .contains("Service " + namespace + "/s: ", "externalIPs");
    }

    @Test
    void logHasTheEndOfALongMessage() {
        run((widget, pass) -> {
            throw new TerminalException("x".repeat(2000) + " and the cure.");
        });

        widget("a", "{}");

        eventually(() -> assertThat(logs.infos("The whole message").toString()).contains("and the cure."));
    }
}
