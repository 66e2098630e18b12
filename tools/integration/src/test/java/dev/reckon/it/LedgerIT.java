package dev.reckon.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Cluster;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.controller.Trigger;
import dev.reckon.internal.history.Cause;
import dev.reckon.internal.history.LedgerView;
import dev.reckon.internal.history.PassView;
import dev.reckon.internal.history.ResourceDetail;
import dev.reckon.testkit.FaultProxy;
import dev.reckon.testkit.Json;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Secret;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;

/** What the ledger, the meters and Events tell, and what they must not. */
class LedgerIT extends OnACluster {
    @Test
    void versionsAreThoseOnTheWireAlsoWhileTheWatchIsBehind() {
        App app = run(OnACluster::page);
        proxy.once(request -> request.is("patch", "configmaps")).before(request -> proxy.holdWatches(FaultProxy.ALL));
        String created = widget("a", "{text: x}").resourceVersion();
        String written = kube.awaitReady("widgets", "a").resourceVersion();
        ResourceDetail behind = app.entry("a");
        assertThat(List.of(
                        behind.resource().observedResourceVersion(),
                        behind.resource().lastWrittenResourceVersion()))
                .containsExactly(created, written);
        assertThat(behind.resource().watchBehind() && behind.children().get(0).watchBehind())
                .isTrue();
        assertThat(app.meters
                        .get("reckon.watch.lag.seconds")
                        .tag("resource", "widgets.test.reckon.dev")
                        .gauge()
                        .value())
                .isPositive();

        proxy.releaseWatches(FaultProxy.ALL);
        app.awaitEntry("a", view -> written.equals(view.observedResourceVersion()) && !view.watchBehind());
    }

    @Test
    void passShowsItsCauseAndEachWrite() {
        App app = run(OnACluster::page);
        readyWidget("a", "{text: x}");
        String edited =
                kube.as("alice").patch("widgets", "a", "{spec: {text: z}}").resourceVersion();
        PassView pass =
                app.awaitEntry("a", view -> view.reconciles() == 2).passes().get(0);

        assertThat(pass.causes())
                .containsExactly(new Cause(
                        Trigger.Type.CHANGED, "Widget " + namespace + "/a", List.of("spec.text"), "alice", null));
        assertThat(pass.writes())
                .map(write -> write.verb() + " " + write.outcome() + " " + write.fields())
                .containsExactly(
                        "apply CHANGED [data.key]",
                        "status CHANGED [status.echo, status.conditions, status.observedGeneration]");
        assertThat(pass.writes().get(1).versionBefore()).isEqualTo(edited);
    }

    @Test
    void historyIsCappedAndDeletedResourcesLeaveNoEntryAndNoSeries() {
        properties.putAll(Map.of(
                "reckon.history.per-resource", 3, "reckon.history.total", 5, "reckon.history.keep-deleted", "200ms"));
        App app = run(OnACluster::page);
        readyWidget("a", "{text: x}");
        IntStream.range(0, 5).forEach(i -> app.nudge("a"));
        assertThat(app.entry("a").passes()).map(PassView::number).containsExactly(6L, 5L, 4L);
        int series = app.meters.getMeters().size();

        List<String> names = IntStream.range(0, 20).mapToObj(i -> "w" + i).toList();
        names.forEach(name -> readyWidget(name, "{text: x}"));
        eventually(() -> assertThat(names.stream()
                        .mapToInt(name -> app.entry(name).passes().size())
                        .sum())
                .isEqualTo(5));
        names.forEach(name -> kube.delete("widgets", name));

        eventually(() -> assertThat(app.bean(LedgerView.class).resources()).hasSize(1));
        assertThat(app.meters.getMeters()).hasSize(series);
        assertThat(app.meters.find("reckon.resources").gauges().stream()
                        .mapToDouble(Gauge::value)
                        .sum())
                .isEqualTo(1);
    }

    @Test
    void eachPassIsAnObservationThatHoldsItsRequestsAndItsLogLines() {
        List<String> seen = new CopyOnWriteArrayList<>();
        ObservationRegistry observations = ObservationRegistry.create();
        observations.observationConfig().observationHandler(new ObservationHandler<>() {
            @Override
            public boolean supportsContext(Observation.Context context) {
                return true;
            }

            // As a tracer does.
            @Override
            public void onScopeOpened(Observation.Context context) {
                MDC.put("traceId", "trace-of-" + context.getName());
            }

            @Override
            public void onScopeClosed(Observation.Context context) {
                MDC.remove("traceId");
            }

            @Override
            public void onStop(Observation.Context context) {
                var parent = context.getParentObservation();
                seen.add(context.getName()
                        + context.getLowCardinalityKeyValues()
                        + (parent == null
                                ? ""
                                : " in " + parent.getContextView().getName()));
            }
        });
        script.logic = (widget, pass) -> {
            seen.add(MDC.get("reconciler") + " " + MDC.get("resource") + " " + MDC.get("traceId"));
            throw new TerminalException("traced failure");
        };
        start(script, observations);
        widget("a", "{}");

        eventually(() -> assertThat(seen)
                .containsExactly(
                        "script " + namespace + "/a trace-of-reckon.pass",
                        "reckon.request[keyValue(code=200),keyValue(verb=patch)] in reckon.pass",
                        "reckon.pass[keyValue(reconciler=script),keyValue(result=terminal)]"));
        assertThat(logs.warnings("traced failure")).singleElement().asString().contains("traceId=trace-of-reckon.pass");
    }

    @Test
    void repeatedFailuresBlockedChildrenAndOwnEventsAreRaisedOnceEach() {
        run((widget, pass) -> {
            pass.event("Hello", "from the reconciler");
            if (script.passes.get() < 5) {
                throw new IOException("flaky");
            }
            pass.apply(Manifests.claim("data", ""));
        });
        String uid = widget("a", "{}").uid();
        List<Json> events = kube.awaitList(
                "events",
                all -> all.stream().anyMatch(event -> event.text("reason").equals("ChildNotReady")));

        assertThat(events)
                .allMatch(event -> event.text("involvedObject.uid").equals(uid))
                .map(event -> event.text("type") + " " + event.text("reason"))
                .containsExactlyInAnyOrder("Normal Hello", "Warning Error", "Normal ChildNotReady");
    }

    @Test
    void hangingEventSinkBlocksNoPass() {
        Semaphore never = new Semaphore(0);
        closing(() -> never.release(1000));
        proxy.always(request -> request.resource().equals("events")).before(request -> never.acquireUninterruptibly());
        App app = run((widget, pass) -> IntStream.range(0, 3000).forEach(i -> pass.warning("Noise", "number " + i)));
        readyWidget("a", "{}");

        assertThat(app.isReady()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"exception", "server", "condition", "bean"})
    void secretValuesReachNoStatusLogLedgerOrEvent(String leak) {
        String value = "hunter2 is not a label";
        kube.apply("{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: " + value + "}}");
        App app = start(script);
        script.logic = (widget, pass) -> {
            Cluster source = leak.equals("bean") ? app.cluster() : pass;
            String password = new String(
                    source.get(V1Secret.class, new Ref(namespace, "login"))
                            .orElseThrow()
                            .getData()
                            .get("password"),
                    UTF_8);
            switch (leak) {
                case "exception" ->
                    throw new IllegalStateException("outer", new IOException("bad password " + password));
                case "server" -> pass.apply("x", data("1").metadata(new V1ObjectMeta().putLabelsItem("p", password)));
                default -> {
                    pass.condition("Login", false, "Refused", password);
                    pass.event("Tried", password);
                    pass.waitFor(password);
                }
            }
        };
        widget("a", "{}");
        awaitNotReady("a", "");
        List<Json> events = kube.awaitList("events", all -> !all.isEmpty());

        assertThat(kube.get("widgets", "a").toJson() + events + app.entry("a") + logs.warnings(namespace))
                .contains("[redacted]")
                .doesNotContain("hunter2");
    }
}
