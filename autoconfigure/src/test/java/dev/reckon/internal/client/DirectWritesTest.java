package dev.reckon.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.reckon.internal.codec.Trees;
import dev.reckon.testkit.Json;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The care of connections, against a server that echoes. What Kubernetes makes of the writes is for the ITs. */
class DirectWritesTest {
    private static final Duration LONG = Duration.ofSeconds(45);

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Queue<String> received = new ConcurrentLinkedQueue<>();
    private final Set<Integer> ports = ConcurrentHashMap.newKeySet();
    private final CountDownLatch stalling = new CountDownLatch(1);
    private final CountDownLatch over = new CountDownLatch(1);
    private final CountDownLatch meeting = new CountDownLatch(2);
    private HttpServer server;
    private ApiClient client;
    private DirectWrites writes;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", this::answer);
        server.start();
        Path config = Files.writeString(
                folder.resolve("config"), """
            current-context: c
            contexts: [{name: c, context: {cluster: c, user: u}}]
            clusters: [{name: c, cluster: {server: 'http://127.0.0.1:%d/prefix'}}]
            users: [{name: u, user: {token: t}}]
            """.formatted(server.getAddress().getPort()));
        client = new Locator(config.toString(), "", Map.of(), folder, folder).client();
        writes = Direct.writesOf(client);
    }

    @AfterEach
    void stop() {
        over.countDown();
        writes.closeIdle();
        server.stop(0);
        threads.shutdownNow();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String text = Json.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8))
                    .text("text");
            received.add(text);
            ports.add(exchange.getRemoteAddress().getPort());
            if (text.startsWith("stall")) {
                stalling.countDown();
                over.await();
            } else if (text.startsWith("empty")) {
                exchange.sendResponseHeaders(204, -1);
            } else if (!text.startsWith("drop")) {
                if (text.startsWith("last")) {
                    exchange.getResponseHeaders().add("Connection", "close");
                } else if (text.equals("warn")) {
                    // This server writes each character as one byte.
                    String warning =
                            new String("299 - \"p\u00e4ss\u00e0\"".getBytes(UTF_8), StandardCharsets.ISO_8859_1);
                    exchange.getResponseHeaders().put("Warning", Collections.nCopies(150, warning));
                } else if (text.equals("meet")) {
                    meeting.countDown();
                    meeting.await();
                }
                byte[] reply = (text.equals("target") ? exchange.getRequestURI().toString() : text).getBytes(UTF_8);
                exchange.sendResponseHeaders(200, text.startsWith("chunked") ? 0 : reply.length);
                exchange.getResponseBody().write(reply);
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    private DirectWrites.Write write(String text) {
        return writes.newWrite(Direct.review(Trees.of("text", text)));
    }

    private static String send(DirectWrites.Write write) throws IOException {
        return new String(write.send(LONG).body(), UTF_8);
    }

    @Test
    void connectionIsKeptUntilTheServerEndsIt() throws IOException {
        assertThat(List.of(send(write("a")), send(write("chunked")), send(write("empty")), send(write("last"))))
                .containsExactly("a", "chunked", "", "last");
        assertThat(ports).hasSize(1);

        assertThat(send(write("b"))).isEqualTo("b");
        assertThat(ports).hasSize(2);
    }

    @Test
    void targetHasTheServersPrefixAndAnEscapedQuery() throws IOException {
        Call call = Direct.review(Trees.of("text", "target")).param("fieldManager", "a b&c=\u00e9");

        assertThat(send(writes.newWrite(call)))
                .isEqualTo("/prefix/apis/authentication.k8s.io/v1/selfsubjectreviews?fieldManager=a%20b%26c%3D%C3%A9");
    }

    @Test
    void abortEndsAWriteThatWaits() throws Exception {
        DirectWrites.Write write = write("stall");
        Future<String> sending = threads.submit(() -> send(write));
        stalling.await();

        write.abort();

        assertThatThrownBy(sending::get).hasCauseInstanceOf(SocketException.class);
    }

    @Test
    void writeThatIsAbortedFirstIsNeverSent() throws IOException {
        send(write("a"));
        DirectWrites.Write write = write("b");
        write.abort();

        assertThatThrownBy(() -> send(write)).isInstanceOf(IOException.class);
        assertThat(send(write("c"))).isEqualTo("c");
        assertThat(received).containsExactly("a", "c");
    }

    @Test
    void clientThatSomeoneHasChangedSendsItsOwnWrites() {
        OkHttpClient traced = client.getHttpClient()
                .newBuilder()
                .addInterceptor(chain -> chain.proceed(chain.request()))
                .build();

        assertThat(Direct.writesOf(client.setHttpClient(traced))).isNull();
        assertThat(Direct.writesOf(new ApiClient())).isNull();
    }

    @Test
    void noWriteIsRepeatedOrGetsAnothersReplyOrFailsForAnothersAbort() throws Exception {
        List<Future<?>> writers = new ArrayList<>();
        for (int each = 0; each < 8; each++) {
            int seed = each;
            writers.add(threads.submit(() -> writeAtRandom(seed)));
        }
        for (Future<?> writer : writers) {
            writer.get();
        }

        assertThat(received).hasSizeGreaterThan(200).doesNotHaveDuplicates();
    }

    private void writeAtRandom(int seed) {
        Random random = new Random(seed);
        for (int step = 0; step < 50; step++) {
            String text = List.of("plain", "plain", "chunked", "last", "drop").get(random.nextInt(5)) + " " + seed + "/"
                    + step;
            DirectWrites.Write write = write(text);
            switch (random.nextInt(8)) {
                case 0, 1 -> threads.execute(write::abort);
                case 2 -> threads.execute(writes::closeIdle);
                default -> {}
            }
            try {
                assertThat(send(write)).isEqualTo(text);
            } catch (IOException e) {
                assertThat(write.isAborted() || text.startsWith("drop"))
                        .as("%s: %s", text, e)
                        .isTrue();
            }
        }
    }

    @Test
    void manyWarningsAreReadAsUtf8() throws IOException {
        assertThat(write("warn").send(LONG).warnings()).hasSize(150).containsOnly("299 - \"p\u00e4ss\u00e0\"");
    }

    @Test
    void writeThatTimesOutTakesTheIdleConnectionsWithIt() throws Exception {
        Future<String> slow = threads.submit(() -> send(write("meet")));
        send(write("meet"));
        slow.get();
        assertThatThrownBy(() -> write("stall").send(Duration.ofMillis(500))).hasMessage("timeout");

        send(write("a"));

        assertThat(ports).hasSize(3);
    }

    @Test
    void interruptedThreadSendsNothing() {
        Thread.currentThread().interrupt();
        try {
            assertThatThrownBy(() -> send(write("a"))).isInstanceOf(InterruptedIOException.class);
        } finally {
            Thread.interrupted();
        }
        assertThat(received).isEmpty();
    }

    @Test
    void serverWithANameIsLeftToOkHttpWhichTriesItsAddressesSideBySide() {
        assertThat(Direct.writesOf(client.setBasePath(
                        "http://localhost:" + server.getAddress().getPort())))
                .isNull();
    }
}
