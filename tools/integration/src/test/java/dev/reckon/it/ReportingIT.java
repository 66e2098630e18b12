package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.reckon.Child;
import dev.reckon.CleanUp;
import dev.reckon.ClusterException;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.TerminalException;
import dev.reckon.Untyped;
import dev.reckon.testkit.Request;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Job;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Secret;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What the status and the messages say when things go wrong. */
class ReportingIT extends OnACluster {
    @Operator(owns = V1ConfigMap.class, reads = V1Secret.class)
    static class Observing extends Scripted<Widget> {
        @Override
        public void observe(Widget widget, Pass pass) {
            if (widget.spec().count() == 3) {
                pass.apply("forbidden", data("1"));
            }
            widget.status(new Widget.Status(
                    widget.status() == null ? null : widget.status().echo(),
                    widget.spec().count()));
        }
    }

    @Operator(owns = V1Job.class)
    static class Archiving extends Scripted<Widget> implements CleanUp<Widget> {

        @Override
        public void cleanUp(Widget widget, Pass pass) {
            if (pass.isNamespaceTerminating()) {
                return;
            }
            Child<Untyped> archive = pass.apply(Manifests.job("archive", "archiver"));
            if (!archive.isReady()) {
                widget.status(new Widget.Status("archiving", 0));
                pass.waitFor("the archive");
            }
        }
    }

    @Test
    void observeWritesItsStatusHoweverThePassEnds() {
        Observing operator = new Observing();
        operator.logic = (widget, pass) -> {
            widget.status(new Widget.Status("pass " + widget.spec().count(), -1));
            if (widget.spec().count() == 1) {
                pass.require(V1Secret.class, "missing");
            } else if (widget.spec().count() == 2) {
                throw new IOException("broken");
            }
        };
        start(operator);
        assertThat(readyWidget("a", "{}").text("status.echo")).isEqualTo("pass 0");
        for (int count : List.of(1, 2)) {
            edit("a", "{count: " + count + "}");
            assertThat(kube.await("widgets", "a", widget -> widget.number("status.count") == count))
                    .matches(widget ->
                            !widget.isReady() && widget.text("status.echo").equals("pass 0"));
        }
        edit("a", "{count: 3}");
        awaitNotReady("a", "observe may only read");
    }

    @Test
    void conditionCanBeUnknownAndRemovedAndOneNamedPausedIsTheUsers() {
        run((widget, pass) -> {
            if (widget.spec().count() == 0) {
                pass.conditionUnknown("Healthy", "NoAnswer", "It does not say.");
                pass.condition("Paused", false, "Running", "");
            } else {
                pass.removeCondition("Healthy");
            }
        });
        assertThat(readyWidget("a", "{}").condition("Healthy").text("status")).isEqualTo("Unknown");

        edit("a", "{count: 1}");

        assertThat(kube.awaitReady("widgets", "a").list("status.conditions"))
                .map(each -> each.text("type"))
                .containsExactly("Ready", "Paused");
    }

    @Test
    void hookCanWaitForAJobAndAskAboutItsNamespace() {
        Archiving operator = new Archiving();

        start(operator);
        readyWidget("a", "{}");
        kube.delete("widgets", "a");
        awaitNotReady("a", "the archive");
        assertThat(kube.get("widgets", "a").text("status.echo")).isEqualTo("archiving");
        kube.delete("namespaces", namespace);

        kube.awaitGone("widgets", "a");
        assertThat(requests("delete", "jobs")).map(Request::name).containsExactly("archive");
    }

    @Test
    void failureSaysWhetherItsWriteMayHaveLanded() {
        App app = start(script);
        Supplier<Boolean> landed = () -> ((ClusterException) catchThrowable(() -> app.cluster()
                        .create(data("1")
                                .metadata(
                                        new V1ObjectMeta().namespace(namespace).name("x")))))
                .mayHaveLanded();
        Predicate<Request> creation = request -> request.is("create", "configmaps");

        proxy.once(creation).fail(403);
        assertThat(landed.get()).as("refused").isFalse();
        proxy.times(5, creation).fail(504);
        assertThat(landed.get()).as("timed out").isTrue();
        proxy.once(creation).fail(504);
        proxy.once(creation).fail(429, Map.of("Retry-After", "60"));
        assertThat(landed.get()).as("timed out, and then throttled").isTrue();
        proxy.close();
        eventually(() -> assertThat(landed.get()).as("never sent").isFalse());
    }

    @Test
    void namesAndHarmlessValuesStayAndAllOthersGo() {
        kube.apply(
                "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {username: keycloak, client: keycloak-migrate, schema: "
                        + namespace + ", password: hunter2}}");
        run((widget, pass) -> {
            pass.require(V1Secret.class, "db");
            pass.apply(Manifests.job("keycloak-migrate", "app"));
            if (widget.spec().count() > 0) {
                throw new TerminalException("keycloak with hunter2 is not keycloak-migrate");
            }
        });
        widget("a", "{}");
        awaitNotReady("a", "Waiting for Job " + namespace + "/keycloak-migrate: it has not");

        edit("a", "{count: 1}");

        awaitNotReady("a", "keycloak with [redacted] is not [redacted]");
    }
}
