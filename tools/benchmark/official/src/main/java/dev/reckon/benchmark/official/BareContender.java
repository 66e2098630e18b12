package dev.reckon.benchmark.official;

import com.google.gson.JsonPrimitive;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.auth.ApiKeyAuth;
import io.kubernetes.client.util.Config;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.Okio;

/** The floor: one list, then the three writes of each Page, with no watch, no cache and no reply decoded. */
final class BareContender {
    private static final MediaType JSON = MediaType.get("application/json");
    private static final MediaType MERGE = MediaType.get("application/merge-patch+json");

    private BareContender() {}

    /** Takes the kubeconfig and the number of workers. */
    public static void main(String[] args) throws IOException, ApiException, InterruptedException {
        ApiClient client = Config.fromConfig(args[0]).setReadTimeout(0);
        ExecutorService workers = Executors.newFixedThreadPool(Integer.parseInt(args[1]));
        for (Page page :
                Page.api(client).list().throwsApiException().getObject().items()) {
            workers.execute(() -> write(client, page));
        }
        System.out.println("CONTENDER STARTED");
        Thread.currentThread().join();
    }

    private static void write(ApiClient client, Page page) {
        String name = page.metadata().getName();
        String namespace = "/namespaces/" + page.metadata().getNamespace();
        String self = "/apis/samples.reckon.dev/v1" + namespace + "/pages/" + name;
        send(
                client,
                "POST",
                "/api/v1" + namespace + "/configmaps",
                JSON,
                "{\"metadata\":{\"name\":\"" + name + "-html\",\"ownerReferences\":[{\"controller\":true,"
                        + "\"apiVersion\":\"samples.reckon.dev/v1\",\"kind\":\"Page\",\"name\":\"" + name
                        + "\",\"uid\":\"" + page.metadata().getUid() + "\"}]},\"data\":{\"index.html\":"
                        + new JsonPrimitive(page.spec().html()) + "}}");
        send(
                client,
                "PATCH",
                self,
                MERGE,
                "{\"metadata\":{\"labels\":{\"" + Page.SIZE + "\":\"" + page.size() + "\"}}}");
        send(
                client,
                "PATCH",
                self + "/status",
                MERGE,
                "{\"status\":{\"bytes\":" + page.bytes() + ",\"observedGeneration\":1,\"conditions\":[{"
                        + "\"type\":\"Ready\",\"status\":\"True\",\"reason\":\"Reconciled\",\"message\":\"\","
                        + "\"observedGeneration\":1,\"lastTransitionTime\":\""
                        + Instant.now().truncatedTo(ChronoUnit.SECONDS) + "\"}]}}");
    }

    private static void send(ApiClient client, String method, String path, MediaType type, String body) {
        ApiKeyAuth token = (ApiKeyAuth) client.getAuthentication("BearerToken");
        Request request = new Request.Builder()
                .url(client.getBasePath() + path)
                .header("Authorization", token.getApiKeyPrefix() + " " + token.getApiKey())
                .method(method, RequestBody.create(body.getBytes(StandardCharsets.UTF_8), type))
                .build();
        try (Response response = client.getHttpClient().newCall(request).execute()) {
            response.body().source().readAll(Okio.blackhole());
            if (!response.isSuccessful()) {
                throw new IOException(method + " " + path + " was answered with " + response.code());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
