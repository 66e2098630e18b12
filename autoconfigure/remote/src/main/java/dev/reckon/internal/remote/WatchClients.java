package dev.reckon.internal.remote;

import static java.util.Objects.requireNonNull;

import java.lang.ref.WeakReference;
import java.net.http.HttpClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLContext;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP clients that carry the watches of all other clusters. Each costs a thread and has one TLS context, so that
 * context chooses another for each server. A client keeps idle connections by their server alone. So it serves a server
 * with only one identity for as long as it lives, and a second identity for that server gets a second client.
 */
final class WatchClients {
    /** The way to one server under one identity. It stays open for as long as something refers to it. */
    static final class Route {
        final HttpClient client;
        private final @Nullable SSLContext tls;
        // Keeps it from being collected.
        final Lane lane;

        private Route(Lane lane, @Nullable SSLContext tls) {
            this.lane = lane;
            this.client = lane.client;
            this.tls = tls;
        }
    }

    private record Taken(String identity, WeakReference<Route> route) {}

    private static final class Lane {
        final Map<String, Taken> servers = new ConcurrentHashMap<>();
        final HttpClient client;

        Lane(Executor readers) {
            client = HttpClient.newBuilder()
                    .executor(readers)
                    .proxy(HttpClient.Builder.NO_PROXY)
                    // A watch then has a socket of its own, which closes with it.
                    .version(HttpClient.Version.HTTP_1_1)
                    .sslContext(choosing(servers))
                    .build();
        }
    }

    final Executor readers;
    private final List<WeakReference<Lane>> lanes = new ArrayList<>();

    WatchClients(Executor readers) {
        this.readers = readers;
    }

    /** @param tls null for a server without */
    synchronized Route route(HttpUrl server, String identity, @Nullable SSLContext tls) {
        String key = keyOf(server.host(), server.port());
        lanes.removeIf(each -> each.get() == null);
        Lane lane = lanes.stream()
                .map(WeakReference::get)
                .filter(each -> each != null
                        && (!each.servers.containsKey(key)
                                || requireNonNull(each.servers.get(key))
                                        .identity()
                                        .equals(identity)))
                .findFirst()
                .orElse(null);
        if (lane == null) {
            lane = new Lane(readers);
            lanes.add(new WeakReference<>(lane));
        }
        Route route = routeIn(lane.servers, key);
        if (route == null) {
            route = new Route(lane, tls);
            lane.servers.put(key, new Taken(identity, new WeakReference<>(route)));
        }
        return route;
    }

    private static @Nullable Route routeIn(Map<String, Taken> servers, String key) {
        Taken taken = servers.get(key);
        return taken == null ? null : taken.route().get();
    }

    private static SSLContext choosing(Map<String, Taken> servers) {
        return RoutingTls.of((host, port) -> {
            Route route = routeIn(servers, keyOf(host, port));
            if (route == null || route.tls == null) {
                throw new IllegalStateException("The connection has been closed.");
            }
            return route.tls;
        });
    }

    /** The JDK spells an address in another way than OkHttp does. */
    private static String keyOf(String host, int port) {
        return new HttpUrl.Builder()
                        .scheme("https")
                        .host(host.replaceFirst("\\.$", ""))
                        .build()
                        .host() + " " + port;
    }
}
