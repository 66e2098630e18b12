package dev.reckon.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class FaultProxyIT {
    private static final Duration MOMENT = Duration.ofMillis(300);

    private final Kube kube = ControlPlane.shared().kube().newNamespace();
    private final FaultProxy proxy = FaultProxy.start(ControlPlane.shared());
    private final ApiServer client = new ApiServer(proxy.url(), SSLContext.getDefault(), "unused");
    private final Kube through = new Kube(client, () -> false).in(kube.namespace());
    private final String path = "/api/v1/namespaces/" + kube.namespace() + "/configmaps";

    FaultProxyIT() throws Exception {}

    @BeforeAll
    static void pollOften() {
        Awaitility.setDefaultPollInterval(Duration.ofMillis(10));
    }

    @AfterEach
    void close() {
        proxy.close();
    }

    static String configMap(String name) {
        return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}, data: {k: é}}";
    }

    @Test
    void recordsWhatWasAskedAndAnswered() {
        through.create(configMap("a"));
        through.apply(configMap("b"));
        through.patch("configmaps", "a", "{data: {k: v}}");
        through.patchStatus("namespaces", kube.namespace(), "{}");
        through.delete("configmaps", "b");
        through.list("configmaps", "x in (y)");

        assertThat(proxy.writes())
                .map(Request::toString)
                .containsExactly(
                        "create configmaps/a 201",
                        "apply configmaps/b 201",
                        "patch configmaps/a 200",
                        "patch namespaces/" + kube.namespace() + "/status 200",
                        "delete configmaps/b 200");
        Request create = proxy.writes().get(0);
        assertThat(create.namespace()).isEqualTo(kube.namespace());
        assertThat(create.body().text("data.k")).isEqualTo("é");
        assertThat(create.reply().uid()).isEqualTo(kube.get("configmaps", "a").uid());
        assertThat(proxy.awaitRequest(it -> it.is("list", "configmaps")).query())
                .containsEntry("labelSelector", "x in (y)");
    }

    @Test
    void recordedSecretsAreNotPrinted() {
        through.apply("{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {name: hunter22}}");
        through.patch("secrets", "s", "{stringData: {name: hunter22}}");
        through.list("secrets");

        assertThat(proxy.requests())
                .allSatisfy(
                        it -> assertThat(it + " " + it.body() + it.reply()).doesNotContain("hunter22", "aHVudGVyMjI"));
        assertThat(proxy.writes().get(1).body().text("stringData.name")).isEqualTo("hunter22");
    }

    @Test
    void injectedErrorCarriesHeadersAndNeverReachesTheServer() throws IOException {
        FaultRule rule = proxy.once(Request::isWrite).fail(429, Map.of("Retry-After", "7"));

        HttpResponse<String> refused = post("a");
        assertThat(refused.statusCode()).isEqualTo(429);
        assertThat(refused.headers().firstValue("Retry-After")).contains("7");
        assertThat(kube.list("configmaps")).isEmpty();
        assertThat(post("a").statusCode()).isEqualTo(201);
        assertThat(rule.hits()).isEqualTo(1);
    }

    @Test
    void droppedReplyCommitsAndDroppedRequestDoesNot() throws IOException {
        proxy.once(it -> it.name().equals("a")).dropReply();
        proxy.once(it -> it.name().equals("b")).dropRequest();
        proxy.once(it -> it.name().equals("c")).failAfterCommit(504);

        assertThatThrownBy(() -> post("a")).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> post("b")).isInstanceOf(IOException.class);
        assertThat(post("c").statusCode()).isEqualTo(504);
        assertThat(kube.list("configmaps")).map(Json::name).containsExactly("a", "c");
    }

    @Test
    void callbacksRunOnEitherSideOfTheCommit() throws IOException {
        List<Integer> counts = new CopyOnWriteArrayList<>();
        proxy.once(Request::isWrite)
                .before(it -> counts.add(kube.list("configmaps").size()));
        proxy.once(Request::isWrite)
                .after(it -> counts.add(kube.list("configmaps").size()));

        post("a");
        assertThat(counts).containsExactly(0, 1);
    }

    @Test
    void failureInACallbackFailsTheTest() {
        proxy.once(Request::isWrite).before(it -> kube.get("configmaps", "absent"));

        assertThatThrownBy(() -> post("a")).isInstanceOf(IOException.class);
        await().untilAsserted(() -> assertThatThrownBy(proxy::clearFaults).hasMessageContaining("absent"));
    }

    @Test
    void heldEventsArriveInOrderOnRelease() throws IOException {
        proxy.holdWatches("configmaps");
        List<String> events = watch();
        kube.create(configMap("a"));
        kube.delete("configmaps", "a");
        await().during(MOMENT).until(events::isEmpty);

        proxy.releaseWatches("configmaps");
        await().untilAsserted(() -> assertThat(events).containsExactly("ADDED a", "DELETED a"));
    }

    @Test
    void laggingEventIsLateAndIsNotMistakenForSilence() throws IOException {
        List<String> events = watch();
        proxy.lagWatches(FaultProxy.ALL, Duration.ofSeconds(2));
        long start = System.nanoTime();
        kube.create(configMap("a"));

        proxy.awaitSilence(Duration.ofSeconds(1));
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofSeconds(2));
        await().untilAsserted(() -> assertThat(events).containsExactly("ADDED a"));
    }

    @Test
    void mutedWatchStaysOpenWhileANewOneWorks() throws IOException {
        List<String> muted = watch();
        proxy.muteWatches("configmaps");
        List<String> fresh = watch();
        kube.create(configMap("a"));

        await().until(() -> fresh.contains("ADDED a"));
        await().during(MOMENT).until(muted::isEmpty);
        assertThat(proxy.openWatches("configmaps")).hasSize(2);
    }

    @Test
    void expiryDiscardsHeldEvents() throws IOException {
        proxy.holdWatches("configmaps");
        List<String> events = watch();
        kube.create(configMap("a"));
        proxy.expireWatches("configmaps");

        await().untilAsserted(() -> assertThat(events).containsExactly("ERROR 410", "end"));
    }

    @Test
    void expiryByStatusCutsTheWatchAndRefusesItsResumptionOnce() throws IOException {
        List<String> events = watch();
        proxy.expireWatchesByStatus("configmaps");
        await().untilAsserted(() -> assertThat(events).containsExactly("broken"));

        watch();
        watch();
        assertThat(proxy.requests(Request::isWatch)).map(Request::status).containsExactly(200, 410, 200);
    }

    @Test
    void watchThatItsClientClosesIsNoLongerOpen() throws IOException {
        try (var stream = new EventStream(client, watchPath(), Map.of(), line -> {}, clean -> {})) {
            assertThat(proxy.awaitWatch("configmaps").status()).isEqualTo(stream.status());
        }
        await().until(() -> proxy.openWatches(FaultProxy.ALL).isEmpty());
    }

    @Test
    void refusalBreaksEverythingUntilItsTimeIsUp() throws IOException {
        List<String> events = watch();
        proxy.refuse();
        assertThatThrownBy(() -> post("a")).isInstanceOf(IOException.class);
        await().until(() -> events.contains("broken"));

        proxy.refuseFor(MOMENT);
        await().until(() -> client.answers(path));
        assertThat(kube.list("configmaps")).isEmpty();
    }

    @Test
    void forwardsAsAServiceAccount() throws IOException {
        proxy.forwardAs(kube.namespace(), "robot");

        assertThat(post("a").body()).contains("system:serviceaccount:" + kube.namespace() + ":robot");
        watch();
        Request watch = proxy.awaitRequest(Request::isWatch);
        assertThat(watch.status()).isEqualTo(403);
        assertThat(watch.reply().text("message")).contains("cannot watch");
    }

    @Test
    void webPagesAreTurnedAway() throws IOException {
        var reply =
                client.send("GET", path, Map.of("Origin", "http://localhost"), new byte[0], BodyHandlers.ofString());
        assertThat(reply.statusCode()).isEqualTo(403);
    }

    @Test
    void silenceIsBrokenByARequestAndNamesIt() throws InterruptedException {
        proxy.assertSilent(Duration.ofMillis(50));
        Thread chatter =
                Await.daemon("chatter", () -> Await.within(Duration.ofSeconds(2), () -> !client.answers(path)));

        assertThatThrownBy(() -> proxy.assertSilent(Duration.ofSeconds(5))).hasMessageContaining("list configmaps");
        assertThatThrownBy(() -> proxy.awaitSilence(Duration.ofSeconds(1), it -> true, Duration.ZERO))
                .hasMessageContaining("list configmaps");
        proxy.refuse();
        chatter.join();
    }

    private HttpResponse<String> post(String name) throws IOException {
        byte[] body = Json.parse(configMap(name)).toJson().getBytes(UTF_8);
        return client.send("POST", path, Map.of("Content-Type", Rest.JSON), body, BodyHandlers.ofString());
    }

    private String watchPath() {
        return path + "?watch=true&resourceVersion="
                + kube.request("GET", path, "").resourceVersion();
    }

    private List<String> watch() throws IOException {
        List<String> events = new CopyOnWriteArrayList<>();
        var unused = new EventStream(
                client,
                watchPath(),
                Map.of(),
                line -> {
                    Json event = Json.parse(line);
                    events.add(event.text("type") + " " + event.at("object").name() + event.text("object.code"));
                },
                clean -> events.add(clean ? "end" : "broken"));
        return events;
    }
}
