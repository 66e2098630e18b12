package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.internal.history.ChildView;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.FaultProxy;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.Request;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Container;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1PodSpec;
import java.time.Duration;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Predicate;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a namespace on a real API server, and a proxy through which its applications reach it. */
abstract class OnACluster {
    static final Duration QUIET = Duration.ofMillis(500);
    private static final Set<ControlPlane> PREPARED = new HashSet<>();

    final Script script = new Script();
    final Map<String, Object> properties = new HashMap<>();
    final Logs logs = new Logs();
    ControlPlane plane;
    Kube kube;
    FaultProxy proxy;
    String namespace;
    private final Deque<AutoCloseable> open = new ConcurrentLinkedDeque<>();

    ControlPlane plane() {
        return ControlPlane.shared();
    }

    @BeforeEach
    final void connect() {
        plane = plane();
        synchronized (PREPARED) {
            if (PREPARED.add(plane)) {
                plane.kube().installCrds(Crds.of("Widget", true));
            }
        }
        kube = plane.kube().newNamespace();
        namespace = kube.namespace();
        proxy = closing(FaultProxy.start(plane));
        properties.put("reckon.kubeconfig", proxy.kubeconfig(namespace).toString());
        properties.put("reckon.namespaces", namespace);
        properties.put("reckon.shutdown-timeout", "2s");
        // The tests share a control plane and their reconcilers' names, and may run in a Pod.
        properties.put("reckon.leader-election.ignore-holder", true);
        properties.put("spring.main.cloud-platform", "none");
    }

    @AfterEach
    final void disconnect() throws Exception {
        logs.close();
        try {
            proxy.clearFaults();
        } finally {
            for (AutoCloseable each : open) {
                each.close();
            }
        }
    }

    <T extends AutoCloseable> T closing(T resource) {
        open.addFirst(resource);
        return resource;
    }

    /** Starts an application with these beans, and does not wait for it. */
    App launch(Object... beans) {
        return closing(new App(namespace, new HashMap<>(properties), beans));
    }

    /** Starts an application, and waits until its watches are open. */
    App start(Object... beans) {
        App app = launch(beans);
        eventually(() -> assertThat(app.overview().problems()).isEmpty());
        eventually(() -> assertThat(app.count("reckon.api.requests", "verb", "watch", "code", "200"))
                .isGreaterThanOrEqualTo(app.overview().informers().size()));
        return app;
    }

    App run(Reconciler<Widget> logic) {
        script.logic = logic;
        return start(script);
    }

    /** As {@link #run}, for logic that is all of {@code reconcile}, with any call of {@code prune}. */
    App runAsWritten(Reconciler<Widget> logic) {
        script.prunes = false;
        return run(logic);
    }

    Json widget(String name, String spec) {
        return kube.create(
                "{apiVersion: test.reckon.dev/v1, kind: Widget, metadata: {name: " + name + "}, spec: " + spec + "}");
    }

    /** Also waits for the end of the pass, which would otherwise meet the faults that the test sets up next. */
    Json readyWidget(String name, String spec) {
        widget(name, spec);
        Json ready = kube.awaitReady("widgets", name);
        eventually(() -> assertThat(open).noneMatch(each -> each instanceof App app && app.hasAPassUnderWay(name)));
        return ready;
    }

    Json edit(String name, String spec) {
        return kube.patch("widgets", name, "{spec: " + spec + "}");
    }

    /** Waits until the status of a Widget names the generation that an edit has given it. */
    void awaitPassFor(Json edited) {
        long generation = edited.number("metadata.generation");
        kube.await("widgets", edited.name(), seen -> seen.number("status.observedGeneration") == generation);
    }

    /** Waits for Ready=False with a text in its message, and returns the condition. */
    Json awaitNotReady(String name, String text) {
        return kube.await(
                        "widgets",
                        name,
                        found -> found.condition("Ready").text("status").equals("False")
                                && found.condition("Ready").text("message").contains(text))
                .condition("Ready");
    }

    Json configMap(String name, String data) {
        return kube.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}, data: " + data + "}");
    }

    /** Waits for an Event, and returns its message. */
    String awaitEvent(String reason) {
        Predicate<Json> wanted = event -> event.text("reason").equals(reason);
        return kube.awaitList("events", all -> all.stream().anyMatch(wanted)).stream()
                .filter(wanted)
                .findFirst()
                .orElseThrow()
                .text("message");
    }

    Json annotate(String name, String key, String value) {
        return kube.patch("widgets", name, "{metadata: {annotations: {" + key + ": " + value + "}}}");
    }

    /** Makes the operator's requests those of an account with these rules in the test's namespace, and no others. */
    void grantOnly(String rules) {
        kube.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: operator}}");
        kube.apply("{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: operator}, rules: " + rules
                + "}");
        kube.apply("""
            {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: operator},
             roleRef: {kind: Role, name: operator}, subjects: [{kind: ServiceAccount, name: operator, namespace: %s}]}
            """.formatted(namespace));
        proxy.forwardAs(namespace, "operator");
    }

    /** Returns what the dashboard says of a child. */
    static String childMessage(App app, String primary, String child) {
        return app.entry(primary).children().stream()
                .filter(each -> each.name().equals(child))
                .map(ChildView::message)
                .findFirst()
                .orElse("");
    }

    List<String> names(String resource) {
        return kube.list(resource).stream().map(Json::name).toList();
    }

    static boolean isAnnotated(Widget widget, String key) {
        Map<String, String> annotations = widget.getMetadata().getAnnotations();
        return annotations != null && annotations.containsKey(key);
    }

    /** Waits until the operator is idle, and forgets its requests. */
    void settle() {
        eventually(() -> {
            proxy.awaitSilence(QUIET);
            assertThat(open).noneMatch(each -> each instanceof App app && app.isBusy());
        });
        proxy.clearRequests();
    }

    List<Request> requests(String verb, String resource) {
        return proxy.requests(request -> request.is(verb, resource));
    }

    static V1ConfigMap data(String value) {
        return new V1ConfigMap().putDataItem("key", value);
    }

    static V1Pod pod(String generateName) {
        return new V1Pod()
                .metadata(new V1ObjectMeta().generateName(generateName))
                .spec(new V1PodSpec()
                        .addContainersItem(new V1Container().name("main").image("app")));
    }

    /** Keeps as many Pods as the spec says, the naive way. */
    static void pool(Widget widget, Pass pass) {
        List<V1Pod> pods = pass.owned(V1Pod.class);
        for (int i = pods.size(); i < widget.spec().count(); i++) {
            pass.create(pod(widget.name().substring(0, 1) + "-"));
        }
        pods.stream().skip(widget.spec().count()).forEach(pass::delete);
        widget.status(new Widget.Status(null, pass.owned(V1Pod.class).size()));
    }

    /** Writes a child, a label and the status. */
    static void page(Widget widget, Pass pass) {
        pass.apply(widget.name(), data(widget.spec().text()));
        widget.label("length", String.valueOf(widget.spec().text().length()));
        widget.status(new Widget.Status(widget.spec().text(), 0));
    }

    static void eventually(ThrowingRunnable assertion) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(45))
                .untilAsserted(assertion);
    }
}
