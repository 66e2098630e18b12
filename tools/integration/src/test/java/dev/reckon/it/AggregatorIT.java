package dev.reckon.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.TerminalException;
import dev.reckon.Untyped;
import dev.reckon.internal.history.LedgerView;
import dev.reckon.internal.view.State;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A server that has an aggregated API behind it, and that sends its HTTP/2 clients away at random. */
class AggregatorIT extends OnACluster {
    private static ControlPlane own;

    @Kind(group = "metrics.test.reckon.dev", version = "v1")
    static final class Reading extends Untyped {}

    @Operator(reads = Reading.class)
    static class Reader extends Scripted<Widget> {}

    @BeforeAll
    static void startPlane() {
        own = ControlPlane.builder().apiServerFlags("--goaway-chance=0.02").start();
    }

    @AfterAll
    static void stopPlane() {
        own.close();
    }

    @Override
    ControlPlane plane() {
        return own;
    }

    /** Serves a kind as the metrics server does: with no watch, no versions and no UIDs. */
    private HttpsServer serveReadings(AtomicInteger value) throws IOException {
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(plane.serverTls()));
        server.createContext("/apis/metrics.test.reckon.dev/v1", exchange -> {
            String path = exchange.getRequestURI().getPath();
            boolean watch = String.valueOf(exchange.getRequestURI().getQuery()).contains("watch=true");
            byte[] reply = Json.parse(
                            path.endsWith("/v1")
                                    ? "{kind: APIResourceList, groupVersion: metrics.test.reckon.dev/v1, resources: [{name: readings, kind: Reading, namespaced: true, verbs: [get, list]}]}"
                                    : "{metadata: {}, items: [{metadata: {name: r, namespace: " + namespace
                                            + "}, value: " + value + "}]}")
                    .toJson()
                    .getBytes(UTF_8);
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            exchange.sendResponseHeaders(watch ? 405 : 200, reply.length);
            exchange.getResponseBody().write(reply);
            exchange.close();
        });
        // The API server may open a connection and send nothing, which would block the one default thread.
        server.setExecutor(task -> new Thread(task).start());
        server.start();
        kube.apply("""
        {apiVersion: v1, kind: Service, metadata: {name: metrics}, spec: {type: ExternalName, externalName: localhost}}
        ---
        {apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.metrics.test.reckon.dev},
         spec: {group: metrics.test.reckon.dev, version: v1, groupPriorityMinimum: 1, versionPriority: 1,
                insecureSkipTLSVerify: true, service: {namespace: %s, name: metrics, port: %d}}}
        """.formatted(namespace, server.getAddress().getPort()));
        eventually(() -> assertThat(kube.request(
                                "GET", "/apis/apiregistration.k8s.io/v1/apiservices/v1.metrics.test.reckon.dev", "")
                        .condition("Available")
                        .text("status"))
                .isEqualTo("True"));
        return server;
    }

    @Test
    void kindWithNoWatchIsListedForEachReadAndItsFailureIsNoOutage() throws IOException {
        AtomicInteger value = new AtomicInteger(1);
        HttpsServer server = serveReadings(value);
        closing(() -> server.stop(0));
        Reader reader = new Reader();
        reader.logic = (widget, pass) -> {
            if (widget.name().equals("broken")) {
                throw new TerminalException("a fault of its own");
            }
            widget.status(new Widget.Status(
                    pass.list(Reading.class).get(0).get("value").orElseThrow() + " "
                            + pass.require(Reading.class, "r").get("value").orElseThrow(),
                    0));
        };
        App app = launch(reader);
        readyWidget("a", "{}");
        value.set(2);
        app.nudge("a");
        assertThat(kube.get("widgets", "a").text("status.echo")).isEqualTo("2 2");
        proxy.awaitSilence(QUIET);
        assertThat(requests("watch", "readings")).isEmpty();
        assertThat(app.isReady()).isTrue();

        server.stop(0);
        edit("a", "{count: 1}");
        awaitNotReady("a", "readings.metrics.test.reckon.dev");
        widget("broken", "{}");

        eventually(() -> assertThat(logs.warnings("a fault of its own")).isNotEmpty());
        assertThat(logs.warnings(proxy.url() + " does not answer")).isEmpty();
    }

    @Test
    void requestThatAGoawayRefusedIsSentAgain() {
        properties.put("reckon.kubeconfig", plane.kubeconfig().toString());
        IntStream.range(0, 300).forEach(i -> widget("w" + i, "{text: x}"));
        script.logic = OnACluster::page;

        App app = launch(script);

        eventually(() -> assertThat(app.bean(LedgerView.class).resources())
                .filteredOn(view -> view.state() == State.READY)
                .hasSize(300));
        assertThat(app.count("reckon.reconciles", "result", "error")).isZero();
        assertThat(logs.warnings(namespace)).isEmpty();
    }
}
