package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Operator;
import dev.reckon.Ref;
import dev.reckon.internal.controller.Trigger;
import dev.reckon.internal.history.Cause;
import dev.reckon.testkit.Request;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Secret;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a pass reads wakes it. */
class TrackedReadsIT extends OnACluster {
    @Test
    void requiredObjectWakesItsReaderWhenItAppearsChangesAndGoes() {
        App app = run((widget, pass) -> widget.status(new Widget.Status(
                pass.require(V1ConfigMap.class, "input").getData().get("key"), 0)));
        widget("a", "{}");
        awaitNotReady("a", "Waiting for ConfigMap " + namespace + "/input to exist.");
        configMap("input", "{key: one}");
        kube.awaitReady("widgets", "a");
        configMap("input", "{key: two}");
        kube.await("widgets", "a", widget -> widget.text("status.echo").equals("two"));
        kube.delete("configmaps", "input");
        awaitNotReady("a", "input");

        assertThat(app.entry("a").resource().requeues()).isZero();
    }

    @Test
    void nameIsWatchedOnceForAllReadersAndOnlyWhileItIsRead() {
        run((widget, pass) -> pass.get(V1Secret.class, widget.spec().text()));
        readyWidget("a", "{text: shared}");
        readyWidget("b", "{text: shared}");
        eventually(() -> assertThat(watchedSecrets())
                .containsExactlyInAnyOrder("reckon.dev/reconciler", "metadata.name=shared"));

        edit("a", "{text: other}");
        kube.delete("widgets", "b");
        eventually(() ->
                assertThat(watchedSecrets()).containsExactlyInAnyOrder("reckon.dev/reconciler", "metadata.name=other"));
    }

    private List<String> watchedSecrets() {
        // The proxy notices a closed watch only when it has something to send.
        kube.apply("{apiVersion: v1, kind: Secret, metadata: {name: shared}, stringData: {key: '" + UUID.randomUUID()
                + "'}}");
        return proxy.openWatches("secrets").stream()
                .map(watch -> watch.query()
                        .getOrDefault("fieldSelector", watch.query().get("labelSelector")))
                .toList();
    }

    @Test
    void listsAndIndexesWakeOnlyTheirReaders() {
        script.arrangements = setup -> setup.index(
                V1ConfigMap.class, "value", map -> List.of(map.getData().get("key")));
        App app = run((widget, pass) -> {
            List<V1ConfigMap> found = widget.name().equals("all")
                    ? pass.listIn(V1ConfigMap.class, namespace)
                    : pass.byIndex(V1ConfigMap.class, "value", widget.name());
            widget.status(new Widget.Status(null, found.size()));
        });
        Stream.of("all", "red", "blue").forEach(name -> readyWidget(name, "{}"));
        configMap("breaks-the-index", "{}");
        configMap("one", "{key: red}");
        kube.await("widgets", "red", widget -> widget.number("status.count") == 1);
        configMap("one", "{key: green}");
        kube.await("widgets", "red", widget -> widget.number("status.count") == 0);
        kube.await("widgets", "all", widget -> widget.number("status.count") == 2);

        assertThat(app.entry("blue").resource().reconciles()).isEqualTo(1);
    }

    @Test
    void mappedWatchWakesThePrimariesOfTheOldStateAndTheNew() {
        script.arrangements = setup -> setup.watch(
                V1ConfigMap.class,
                map -> List.of(new Ref(namespace, map.getData().get("key"))));
        App app = start(script);
        readyWidget("a", "{}");
        readyWidget("b", "{}");
        configMap("pointer", "{key: a}");
        app.awaitEntry("a", view -> view.reconciles() == 2);
        kube.as("someone").patch("configmaps", "pointer", "{data: {key: b}}");

        app.awaitEntry("a", view -> view.reconciles() == 3);
        assertThat(app.awaitEntry("b", view -> view.reconciles() == 2)
                        .passes()
                        .get(0)
                        .causes())
                .containsExactly(new Cause(
                        Trigger.Type.CHANGED,
                        "ConfigMap " + namespace + "/pointer",
                        List.of("data.key"),
                        "someone",
                        null));
    }

    @Operator(reads = V1Secret.class, selectors = @Operator.Selector(kind = V1Secret.class, labels = "team in (a,b)"))
    static class Selective extends Scripted<Widget> {}

    @Test
    void declaredSelectorServesEveryReadFromOneWatch() {
        Selective operator = new Selective();
        operator.logic = (widget, pass) -> pass.require(V1Secret.class, widget.name());
        start(operator);
        kube.apply("{apiVersion: v1, kind: Secret, metadata: {name: a}}");
        widget("a", "{}");
        awaitNotReady("a", "to exist");
        kube.patch("secrets", "a", "{metadata: {labels: {team: b}}}");
        kube.awaitReady("widgets", "a");

        assertThat(proxy.requests(request -> request.resource().equals("secrets")))
                .map(Request::verb)
                .containsExactly("list", "watch");
    }

    @Test
    void writeIsAnEchoOnlyForThePrimaryThatMadeIt() {
        run((widget, pass) -> {
            if (widget.name().equals("writer")) {
                pass.apply("mail", data(widget.spec().text()));
            } else {
                widget.status(new Widget.Status(
                        pass.get(V1ConfigMap.class, "mail")
                                .map(map -> map.getData().get("key"))
                                .orElse(null),
                        0));
            }
        });
        readyWidget("reader", "{}");
        readyWidget("writer", "{text: one}");
        edit("writer", "{text: two}");

        kube.await("widgets", "reader", widget -> widget.text("status.echo").equals("two"));
    }
}
