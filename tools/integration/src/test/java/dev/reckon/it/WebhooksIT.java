package dev.reckon.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.reckon.internal.webhook.Issued;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.webhook.Admission;
import dev.reckon.webhook.Defaulter;
import dev.reckon.webhook.Validator;
import dev.reckon.webhook.Webhook;
import io.kubernetes.client.openapi.models.V1Namespace;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1Secret;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.ssl.DefaultSslBundleRegistry;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;

/** Admission, and its certificates. The hooks take only objects with a label, and the tests take turns. */
@Execution(ExecutionMode.SAME_THREAD)
class WebhooksIT extends OnACluster {
    private static final String VALIDATING = "validatingwebhookconfigurations";

    @Webhook(labels = "hooked", reads = V1Namespace.class)
    static class WidgetHooks implements Defaulter<Widget>, Validator<Widget> {
        volatile Validator<Widget> logic = (widget, admission) -> {
            if (widget.spec().count() < 0) {
                admission.refuse("spec.count", widget.spec().count() + " is negative");
            }
        };

        @Override
        public void applyDefaults(Widget widget, Admission<Widget> admission) {
            Widget.Spec spec = widget.spec();
            widget.spec(new Widget.Spec(
                    spec.text() == null ? "default" : spec.text(),
                    spec.count(),
                    spec.mode(),
                    spec.parts() == null
                            ? null
                            : spec.parts().stream()
                                    .map(part -> new Widget.Part(part.name(), 9))
                                    .toList()));
        }

        @Override
        public void validate(Widget widget, Admission<Widget> admission) throws Exception {
            logic.validate(widget, admission);
        }

        @Override
        public void validateDeletion(Widget widget, Admission<Widget> admission) {
            if (widget.spec().text().equals("precious")) {
                admission.refuse("spec.text", "it is protected");
            }
        }
    }

    @Webhook(labels = "hooked")
    static class PodHooks implements Defaulter<V1Pod> {
        @Override
        public void applyDefaults(V1Pod pod, Admission<V1Pod> admission) {
            pod.getMetadata().putLabelsItem("example.com/in", pod.getMetadata().getNamespace());
        }
    }

    private final WidgetHooks hooks = new WidgetHooks();

    @BeforeEach
    void configure() {
        properties.putAll(Map.of(
                "reckon.webhooks.port",
                0,
                "reckon.webhooks.url",
                "https://127.0.0.1:0",
                "reckon.webhooks.name",
                namespace));
        closing(() -> Stream.of(VALIDATING, "mutatingwebhookconfigurations")
                .filter(each -> kube.find(each, namespace).isPresent())
                .forEach(each -> kube.delete(each, namespace)));
    }

    private App serve(Object... beans) {
        App app = launch(beans);
        eventually(() -> assertThat(app.overview().problems()).isEmpty());
        return app;
    }

    private Json hooked(String spec) {
        return kube.create(
                "{apiVersion: test.reckon.dev/v1, kind: Widget, metadata: {generateName: w-, labels: {hooked: 'yes'}}, spec: "
                        + spec + "}");
    }

    private String secret(String key) {
        return new String(
                Base64.getDecoder().decode(kube.get("secrets", namespace).text("data['" + key + "']")), UTF_8);
    }

    @Test
    void hooksAreServedForAWhileAfterTheStop() throws Exception {
        properties.put("reckon.webhooks.shutdown-delay", "3s");
        App app = serve(hooks);
        eventually(
                () -> assertThat(app.isReady() && hooked("{}").has("spec.text")).isTrue());
        Thread closing = new Thread(app::close);

        closing.start();
        eventually(() -> assertThat(closing.getStackTrace())
                .anyMatch(frame -> frame.getClassName().endsWith(".Webhooks")));

        assertThat(hooked("{}").text("spec.text")).isEqualTo("default");
        closing.join();
    }

    @Test
    void defaultsKeepUnknownFieldsAndRefusalsReachTheDashboardWithoutValues() {
        App app = serve(hooks);

        assertThat(hooked("{unknown: kept, parts: [{name: a, also: kept}]}").at("spec"))
                .isEqualTo(Json.parse("{text: default, unknown: kept, parts: [{name: a, also: kept, size: 9}]}"));
        assertThatThrownBy(() -> hooked("{count: -17}")).hasMessageContaining("spec.count: -17 is negative");
        assertThat(app.overview().webhooks().refusals().get(0).reasons())
                .containsExactly("spec.count: [value] is negative");
        assertThat(app.count("reckon.webhook.requests", "result", "refused")).isEqualTo(1);
        String precious = hooked("{text: precious}").name();
        assertThatThrownBy(() -> kube.delete("widgets", precious)).hasMessageContaining("protected");
    }

    @Test
    void clientThatRetriesTakesOnePlaceAndARefusalShowsOnItsResourcesPage() {
        App app = serve(hooks, script);
        String kept = hooked("{}").name();
        assertThatThrownBy(() -> hooked("{count: -1}")).hasMessageContaining("negative");

        for (int i = 0; i < 25; i++) {
            assertThatThrownBy(() -> edit(kept, "{count: -1}")).hasMessageContaining("negative");
        }

        // The server asks again if its cache of the object was behind.
        assertThat(app.overview().webhooks().refusals())
                .map(refusal -> Math.min(refusal.count(), 25))
                .containsExactly(25L, 1L);
        assertThat(app.entry(kept).refusals())
                .map(refusal -> Math.min(refusal.count(), 25))
                .containsExactly(25L);
    }

    @Test
    void validatorSeesTheRequestReadsTheCacheAndItsExceptionRefusesOneRequest() {
        App app = serve(hooks);
        String name = hooked("{count: 1}").name();
        hooks.logic = (widget, admission) -> {
            throw new IOException(admission.user() + " " + admission.isDryRun() + " "
                    + admission.oldObject().orElseThrow().spec().count() + " "
                    + app.cluster().list(V1Namespace.class).isEmpty());
        };

        assertThatThrownBy(() -> kube.request(
                        "PATCH",
                        "/apis/test.reckon.dev/v1/namespaces/" + namespace + "/widgets/" + name + "?dryRun=All",
                        "{spec: {count: 2}}"))
                .hasMessageContaining("WidgetHooks failed with java.io.IOException: admin true 1 false");

        hooks.logic = (widget, admission) -> {};
        assertThat(edit(name, "{count: 2}").number("spec.count")).isEqualTo(2);
    }

    @Test
    void updateIsRefusedOnlyForWhatIsNewAndFinalizersPassWhileTheOperatorIsDown() {
        String name = hooked("{text: x, count: -1}").name();
        hooks.logic = (widget, admission) -> {
            if (widget.spec().count() < 0) {
                admission.refuse("spec.count", "it is negative");
            }
        };
        App app = serve(hooks);
        kube.patch("widgets", name, "{metadata: {finalizers: [example.com/a], labels: {a: b}}, spec: {text: other}}");
        assertThatThrownBy(() -> edit(name, "{count: -2}")).hasMessageContaining("negative");

        app.close();

        assertThat(kube.patch("widgets", name, "{metadata: {finalizers: null}}").has("metadata.finalizers"))
                .isFalse();
        assertThatThrownBy(() -> kube.patch("widgets", name, "{metadata: {labels: {a: c}}}"))
                .hasMessageContaining("failed calling webhook");
    }

    @Test
    void podWithNoNameIsDefaultedAndTheOperatorsOwnStartsWhileItIsDown() {
        App app = serve(new PodHooks());
        String pod =
                "{apiVersion: v1, kind: Pod, metadata: {generateName: p-, labels: {hooked: 'yes'}}, spec: {containers: [{name: a, image: a}]}}";
        Kube elsewhere = kube.newNamespace();
        assertThat(elsewhere.create(pod).map("metadata.labels")).containsEntry("example.com/in", elsewhere.namespace());

        app.close();

        assertThat(List.of(kube.create(pod), kube.in("kube-system").create(pod)))
                .allMatch(Json::exists);
        assertThatThrownBy(() -> elsewhere.create(pod)).hasMessageContaining("failed calling webhook");
    }

    @Test
    void noRequestFailsWhileTwoReplicasRotateOrHealADeletedSecret() throws Exception {
        properties.putAll(
                Map.of("reckon.webhooks.certificate-validity", "12s", "reckon.webhooks.rotation-overlap", "1s"));
        Balancer balancer = closing(new Balancer());
        properties.put("reckon.webhooks.url", "https://127.0.0.1:" + balancer.port());
        List<App> replicas = Stream.of(1, 2)
                .parallel()
                .map(number -> launch(new WidgetHooks()))
                .toList();
        replicas.forEach(replica -> balancer.add(replica.overview().webhooks().port()));
        eventually(() ->
                assertThat(replicas).allMatch(replica -> replica.overview().ready()));
        Set<String> certificates = new LinkedHashSet<>();

        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(60))
                .until(() -> {
                    // On new connections, since one that is open keeps its certificate.
                    balancer.cutIdle();
                    hooked("{}");
                    Optional<Json> secret = kube.find("secrets", namespace)
                            .filter(found -> found.map("data").size() == 3);
                    if (secret.isPresent()
                            && certificates.add(secret.get().text("data['tls.crt']"))
                            && certificates.size() == 2) {
                        kube.delete("secrets", namespace);
                    }
                    return certificates.size() == 3;
                });

        assertThat(replicas).allMatch(replica -> replica.count("reckon.webhook.requests", "result", "allowed") > 20);
        eventually(() -> assertThat(kube.get(VALIDATING, namespace).text("webhooks[0].clientConfig.caBundle"))
                .isEqualTo(kube.get("secrets", namespace).text("data['ca.crt']")));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void certificateCanComeFromSomeoneElse(boolean bundle) {
        Issued issued = Issued.forHosts(List.of("127.0.0.1"), Instant.now(), Duration.ofHours(1));
        kube.create(new V1Secret()
                .metadata(new V1ObjectMeta().name(bundle ? "unused" : namespace))
                .stringData(Map.of(
                        "tls.crt", issued.certificate(), "tls.key", issued.key(), "ca.crt", issued.authority())));
        properties.put(
                bundle ? "reckon.webhooks.ssl-bundle" : "reckon.webhooks.certificate", bundle ? "mine" : "secret");

        serve(
                hooks,
                new DefaultSslBundleRegistry(
                        "mine",
                        SslBundle.of(new PemSslStoreBundle(
                                PemSslStoreDetails.forCertificate(issued.certificate())
                                        .withPrivateKey(issued.key()),
                                PemSslStoreDetails.forCertificate(issued.authority())))));

        assertThat(hooked("{}").text("spec.text")).isEqualTo("default");
        assertThat(proxy.writes()).noneMatch(write -> write.resource().equals("secrets"));
    }

    @Test
    void badBodiesAreRefusedAndNeitherSlowClientsNorASlowHookStarveTheRest() throws Exception {
        App app = serve(hooks, new PodHooks());
        int port = app.overview().webhooks().port();
        SSLContext tls = SslBundle.of(new PemSslStoreBundle(null, PemSslStoreDetails.forCertificate(secret("ca.crt"))))
                .createSslContext();
        HttpClient client = HttpClient.newBuilder()
                .sslContext(tls)
                .version(HttpClient.Version.HTTP_1_1)
                .build();
        BiFunction<String, String, CompletableFuture<Integer>> post = (path, body) -> client.sendAsync(
                        HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + port + path))
                                .POST(HttpRequest.BodyPublishers.ofString(body))
                                .build(),
                        HttpResponse.BodyHandlers.discarding())
                .thenApply(HttpResponse::statusCode);
        assertThat(List.of(
                        post.apply("/reckon", "{}").join(),
                        post.apply("/validate-widget-hooks", "{\"request\":" + "[".repeat(10_000))
                                .join()))
                .containsExactly(404, 400);
        Socket large = closing(tls.getSocketFactory().createSocket("127.0.0.1", port));
        large.getOutputStream()
                .write("POST /validate-widget-hooks HTTP/1.1\r\nContent-Length: 9000000\r\n\r\n".getBytes(UTF_8));
        assertThat(new String(large.getInputStream().readNBytes(12), UTF_8)).endsWith("413");

        CountDownLatch stuck = new CountDownLatch(1);
        closing(stuck::countDown);
        hooks.logic = (widget, admission) -> stuck.await();
        List<CompletableFuture<Integer>> calls = IntStream.range(0, 33)
                .mapToObj(i -> post.apply(
                        "/validate-widget-hooks",
                        "{\"request\": {\"object\": {\"apiVersion\": \"test.reckon.dev/v1\"}}}"))
                .toList();
        assertThat(CompletableFuture.anyOf(calls.toArray(CompletableFuture<?>[]::new))
                        .join())
                .isEqualTo(429);
        for (int i = 0; i < 200; i++) {
            closing(new Socket(InetAddress.getLoopbackAddress(), port))
                    .getOutputStream()
                    .write(0x16);
        }

        assertThat(kube.newNamespace()
                        .create(
                                "{apiVersion: v1, kind: Pod, metadata: {name: p, labels: {hooked: 'yes'}}, spec: {containers: [{name: a, image: a}]}}")
                        .map("metadata.labels"))
                .containsKey("example.com/in");
    }

    @Test
    void applicationWithNoHookOpensNoPortAndAsksForNothing() {
        App app = start(script);

        assertThat(app.overview().webhooks()).isNull();
        assertThat(proxy.requests())
                .noneMatch(request -> request.resource().endsWith("configurations")
                        || request.query().containsKey("fieldSelector"));
    }
}
