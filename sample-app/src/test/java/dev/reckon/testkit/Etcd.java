package dev.reckon.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;

/** Writes objects past the API server, which would give them new UIDs and field managers. */
public final class Etcd {
    private Etcd() {}

    /** Stores an object as it is. The API server reads JSON from etcd for every kind. */
    public static void put(ControlPlane plane, Json object) throws IOException, InterruptedException {
        ResourceType type = plane.kube().type(object.text("kind"));
        String group = object.text("apiVersion").replaceFirst("/?v1$", "");
        String folder = type.plural().equals("services") ? "services/specs" : type.plural();
        String key = "/registry/" + (group.contains(".") ? group + "/" : "") + folder + "/"
                + (type.namespaced() ? object.text("metadata.namespace") + "/" : "") + object.name();
        String body = "{\"key\":\"" + base64(key) + "\",\"value\":\"" + base64(object.toJson()) + "\"}";
        HttpResponse<String> reply = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .send(
                        HttpRequest.newBuilder(URI.create(plane.etcdUrl() + "/v3/kv/put"))
                                .POST(HttpRequest.BodyPublishers.ofString(body))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
