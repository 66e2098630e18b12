package dev.reckon.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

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

/** A mutating admission webhook on loopback, which gives one namespace's Deployments a sidecar and another image. */
final class SidecarInjector implements AutoCloseable {
    private final HttpsServer server;
    private final Kube kube;

    SidecarInjector(ControlPlane plane, Kube kube) throws IOException {
        this.kube = kube;
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(plane.serverTls()));
        server.createContext("/", exchange -> {
            byte[] reply = review(
                            Json.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8)))
                    .getBytes(UTF_8);
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, reply.length);
            exchange.getResponseBody().write(reply);
            exchange.close();
        });
        server.start();
        kube.apply("""
                apiVersion: admissionregistration.k8s.io/v1
                kind: MutatingWebhookConfiguration
                metadata: {name: %1$s}
                webhooks:
                  - name: sidecar.test.reckon.dev
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    clientConfig: {url: 'https://127.0.0.1:%2$d/', caBundle: %3$s}
                    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}
                    objectSelector: {matchLabels: {inject: 'yes'}}
                    rules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
                """.formatted(
                        kube.namespace(),
                        server.getAddress().getPort(),
                        Base64.getEncoder().encodeToString(Files.readAllBytes(plane.caCertificate()))));
        String path = "/apis/apps/v1/namespaces/" + kube.namespace() + "/deployments?dryRun=All";
        OnACluster.eventually(
                () -> assertThat(kube.request("POST", path, injected("probe")).list("spec.template.spec.containers"))
                        .hasSize(2));
    }

    /** Returns a Deployment that asks for the sidecar. */
    static String injected(String name) {
        return Manifests.workload("Deployment", name + ", labels: {inject: 'yes'}", "");
    }

    private static String review(Json review) {
        String containers = "\"path\": \"/spec/template/spec/containers/";
        String patch = "[{\"op\": \"replace\", " + containers + "0/image\", \"value\": \"mirror/app\"}";
        if (!review.has("request.object.spec.template.spec.containers[name=sidecar]")) {
            patch += ", {\"op\": \"add\", " + containers
                    + "-\", \"value\": {\"name\": \"sidecar\", \"image\": \"proxy\"}}";
        }
        return """
                {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
                 "response": {"uid": "%s", "allowed": true, "patchType": "JSONPatch", "patch": "%s"}}
                """.formatted(
                        review.text("request.uid"), Base64.getEncoder().encodeToString((patch + "]").getBytes(UTF_8)));
    }

    @Override
    public void close() {
        kube.delete("mutatingwebhookconfigurations", kube.namespace());
        server.stop(0);
    }
}
