package dev.reckon.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import com.sun.net.httpserver.HttpServer;
import dev.reckon.Ref;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.support.Threads;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No API server sends a reply with no end, so a plain server does here. */
class ReplySizeTest {
    private static final Resource SECRETS = Resource.SECRETS;
    private static final Scope ALL = new Scope("", LabelSelector.ALL, "");

    private volatile int code;
    private HttpServer server;
    private HttpTransport transport;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().readAllBytes();
                exchange.sendResponseHeaders(code, 0);
                exchange.getResponseBody().write("{\"items\":[{\"a\":\"".getBytes(UTF_8));
                byte[] more = "x".repeat(1 << 20).getBytes(UTF_8);
                for (int i = 0; i < 100; i++) {
                    exchange.getResponseBody().write(more);
                }
            }
        });
        server.start();
        ApiClient client = new ApiClient()
                .setBasePath("http://127.0.0.1:" + server.getAddress().getPort());
        Clocks clocks = Clocks.system();
        transport = new HttpTransport(
                client,
                Settings.ofTest(List.of(), List.of()),
                clocks,
                new Threads(Thread::new),
                new ApiHealth(clocks, ""),
                (verb, status) -> {});
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @ParameterizedTest
    @CsvSource({
        "get, 200",
        "get, 500",
        "write, 200",
        "write, 422",
        "list, 200",
        "dedicated, 200",
        "dedicated, 403",
        "shared, 200",
        "shared, 403"
    })
    void replyWithNoEndIsRefused(String request, int status) {
        code = status;
        Ref ref = new Ref("ns", "a");

        assertThatThrownBy(() -> {
                    switch (request) {
                        case "get" -> transport.get(SECRETS, ref);
                        case "write" -> transport.send(Call.create(SECRETS, ref, new JsonObject()));
                        case "list" -> transport.list(SECRETS, ALL);
                        default -> {
                            WatchStream watch = transport.watch(SECRETS, ALL, "1", request.equals("dedicated"));
                            CompletableFuture<Throwable> end = new CompletableFuture<>();
                            watch.connect();
                            watch.follow(event -> {}, end::complete);
                            throw end.get();
                        }
                    }
                })
                .hasMessageContaining("larger than 32 MB");
    }
}
