package dev.reckon.sample.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.Base64;

/** A mutating admission webhook on loopback, which points the image of each new Pod at a mirror. */
final class ImageMirror implements AutoCloseable {
    private final HttpsServer server;

    ImageMirror(ControlPlane plane, Kube kube) throws IOException {
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(plane.serverTls()));
        server.createContext("/", ImageMirror::review);
        server.start();
        kube.apply("""
                apiVersion: admissionregistration.k8s.io/v1
                kind: MutatingWebhookConfiguration
                metadata: {name: mirror}
                webhooks:
                  - name: mirror.test.reckon.dev
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    clientConfig: {url: 'https://127.0.0.1:%d/', caBundle: %s}
                    rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
                """.formatted(server.getAddress().getPort(), base64(Files.readString(plane.caCertificate()))));
        String probe =
                "{apiVersion: v1, kind: Pod, metadata: {name: probe}, spec: {containers: [{name: c, image: app}]}}";
        await().until(() -> kube.request("POST", "/api/v1/namespaces/" + kube.namespace() + "/pods?dryRun=All", probe)
                .text("spec.containers[0].image")
                .equals("mirror/app"));
    }

    private static void review(HttpExchange exchange) throws IOException {
        Json request = Json.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8))
                .at("request");
        String patch = "[{\"op\": \"replace\", \"path\": \"/spec/containers/0/image\", \"value\": \"mirror/%s\"}]"
                .formatted(request.text("object.spec.containers[0].image"));
        byte[] reply = """
                {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
                 "response": {"uid": "%s", "allowed": true, "patchType": "JSONPatch", "patch": "%s"}}
                """.formatted(request.text("uid"), base64(patch)).getBytes(UTF_8);
        exchange.getResponseHeaders().add("Content-Type", "application/json");
        exchange.sendResponseHeaders(200, reply.length);
        exchange.getResponseBody().write(reply);
        exchange.close();
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
