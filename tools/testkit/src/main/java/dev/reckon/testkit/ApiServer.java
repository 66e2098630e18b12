package dev.reckon.testkit;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/** HTTP to one API server; as its administrator, unless the headers say otherwise. */
final class ApiServer {
    private final URI url;
    private final String token;
    private final HttpClient client;

    ApiServer(URI url, SSLContext tls, String token) {
        this.url = url;
        this.token = token;
        client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .sslContext(tls)
                // Every watch is a new connection, and only 1.2 resumes a session without a costly key exchange.
                .sslParameters(new SSLParameters(null, new String[] {"TLSv1.2"}))
                .connectTimeout(Duration.ofSeconds(20))
                .build();
    }

    <T> HttpResponse<T> send(
            String method, String path, Map<String, String> headers, byte[] body, BodyHandler<T> handler)
            throws IOException {
        if (!path.startsWith("/")) {
            throw new IllegalArgumentException("A request's path starts with a slash, unlike \"" + path + "\"");
        }
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path))
                .method(method, body.length == 0 ? BodyPublishers.noBody() : BodyPublishers.ofByteArray(body))
                .timeout(Duration.ofSeconds(90))
                .header("Authorization", "Bearer " + token);
        headers.forEach(request::setHeader);
        try {
            return client.send(request.build(), handler);
        } catch (InterruptedException e) {
            throw Await.interrupted(e);
        }
    }

    boolean answers(String path) {
        try {
            return send("GET", path, Map.of(), new byte[0], BodyHandlers.discarding())
                            .statusCode()
                    == 200;
        } catch (IOException e) {
            return false;
        }
    }
}
