package dev.reckon.testkit;

import java.util.List;
import java.util.Map;

/**
 * Lets an application register its webhooks with the shared API server, and takes them out again before the next one
 * starts.
 */
final class TestWebhooks {
    private final Kube kube;
    private final int port = Ports.free();
    private final String url = "https://" + Ports.HOST + ":" + port;

    TestWebhooks(Kube kube) {
        this.kube = kube;
    }

    Map<String, Object> properties() {
        return Map.of(
                "reckon.webhooks.port",
                port,
                "reckon.webhooks.url",
                url,
                "reckon.webhooks.certificate",
                "generated",
                "reckon.webhooks.ssl-bundle",
                "");
    }

    void unregister() {
        for (String resource : List.of("mutatingwebhookconfigurations", "validatingwebhookconfigurations")) {
            kube.list(resource).stream()
                    .filter(each -> each.text("webhooks[0].clientConfig.url").startsWith(url + "/"))
                    .forEach(each -> kube.delete(resource, each.name()));
        }
        kube.list("customresourcedefinitions").stream()
                .filter(crd ->
                        crd.text("spec.conversion.webhook.clientConfig.url").startsWith(url + "/"))
                .forEach(crd -> kube.patch(
                        "customresourcedefinitions",
                        crd.name(),
                        "{spec: {conversion: {strategy: None, webhook: null}}}"));
    }
}
