package dev.reckon.internal.client;

import dev.reckon.internal.support.Threads;
import io.kubernetes.client.openapi.ApiClient;
import java.net.http.HttpClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** The connections of the watches that have no thread. They are the JDK client's, since OkHttp can only block. */
public final class SharedConnections {
    // That client opens one HTTP/2 connection, and fails past the server's limit of streams, which may be 100.
    private static final int MOST_STREAMS = 95;
    private static final int READERS = 4;
    // A watch with a thread has pings, which show a frozen server.
    private static final int DEDICATED = 32;

    /** One client, and so over HTTP/2 one connection. */
    static final class Connection {
        final HttpClient client;
        // Held while it has no open stream, because requests that start together would each open a socket.
        final ReentrantLock opening = new ReentrantLock();
        final AtomicInteger open = new AtomicInteger();
        private final AtomicInteger reserved = new AtomicInteger();
        private final @Nullable SSLContext tls;
        // After a silence it may be dead, which nothing would tell.
        volatile boolean retired;

        private Connection(HttpClient client, @Nullable SSLContext tls) {
            this.client = client;
            this.tls = tls;
        }

        void release() {
            reserved.decrementAndGet();
        }
    }

    final Executor readers;
    final int dedicated;
    private final @Nullable Function<@Nullable SSLContext, HttpClient> lender;
    private final @Nullable TlsSockets sockets;
    private final List<Connection> connections = new ArrayList<>();

    private SharedConnections(
            ApiClient client, Executor readers, @Nullable Function<@Nullable SSLContext, HttpClient> lender) {
        this.sockets = client.getHttpClient().sslSocketFactory() instanceof TlsSockets own
                        && client.getBasePath().startsWith("https")
                ? own
                : null;
        this.readers = readers;
        this.lender = lender;
        this.dedicated = lender == null ? DEDICATED : 0;
    }

    /**
     * Returns null if only OkHttp can make this client's connections: through a proxy, or with a TLS set-up of its own.
     */
    static @Nullable SharedConnections of(ApiClient client, Threads threads) {
        return canCarry(client) ? new SharedConnections(client, threads.pool("watch-reader", READERS), null) : null;
    }

    /**
     * As {@link #of}, for one of many clusters, none of whose watches may keep a thread.
     *
     * @param lender gives a client that speaks HTTP/1.1 to this server with a TLS context, or with null, without
     */
    public static @Nullable SharedConnections lent(
            ApiClient client, Executor readers, Function<@Nullable SSLContext, HttpClient> lender) {
        return canCarry(client) ? new SharedConnections(client, readers, lender) : null;
    }

    private static boolean canCarry(ApiClient client) {
        OkHttpClient http = client.getHttpClient();
        HttpUrl url = HttpUrl.parse(client.getBasePath());
        // The official client has one of its own, which only reports progress.
        boolean own = http.networkInterceptors().stream()
                .anyMatch(each -> !each.getClass().getName().startsWith(ApiClient.class.getName()));
        return url != null
                && !own
                && !Proxies.isUsedBy(client)
                && (!url.isHttps()
                        || (http.sslSocketFactory() instanceof TlsSockets sockets
                                && sockets.checksHostName()
                                && client.isVerifyingSsl()));
    }

    /** Returns a connection with room for one more stream, which must be released. */
    synchronized Connection reserve() {
        SSLContext tls = sockets == null ? null : sockets.context();
        if (lender != null) {
            return new Connection(lender.apply(tls), tls);
        }
        connections.removeIf(each -> each.retired || !Objects.equals(each.tls, tls));
        Connection chosen = connections.stream()
                .filter(each -> tls == null || each.reserved.get() < MOST_STREAMS)
                .findFirst()
                .orElse(null);
        if (chosen == null) {
            HttpClient.Builder builder =
                    HttpClient.newBuilder().executor(readers).proxy(HttpClient.Builder.NO_PROXY);
            chosen = new Connection(
                    (tls == null ? builder.version(HttpClient.Version.HTTP_1_1) : builder.sslContext(tls)).build(),
                    tls);
            connections.add(chosen);
        }
        chosen.reserved.incrementAndGet();
        return chosen;
    }
}
