package dev.reckon.sample.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonParser;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/** A stand-in for a storage service, in memory and on loopback. Each path before {@code /buckets} is an account. */
public final class BucketStandIn implements AutoCloseable {
    private final HttpServer server;
    private final Map<String, String> idsByKey = new HashMap<>();
    private final Map<String, Integer> quotasByPath = new HashMap<>();
    private final Queue<Integer> failures = new ArrayDeque<>();

    public BucketStandIn() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::serve);
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** Returns the quotas of an account's buckets, by their IDs. The account at the root is the empty one. */
    public synchronized Map<String, Integer> buckets(String account) {
        String prefix = (account.isEmpty() ? "" : "/" + account) + "/buckets/";
        return quotasByPath.entrySet().stream()
                .filter(bucket -> bucket.getKey().startsWith(prefix))
                .collect(Collectors.toMap(bucket -> bucket.getKey().substring(prefix.length()), Map.Entry::getValue));
    }

    /** Loses a bucket, as if someone had deleted it. */
    public synchronized void lose(String id) {
        quotasByPath.keySet().removeIf(path -> path.endsWith("/" + id));
    }

    /** Has a bucket from now on, as if an earlier run had made it. */
    public synchronized void put(String id, int quota) {
        quotasByPath.put("/buckets/" + id, quota);
    }

    /** Forgets the idempotency keys, as a real service does after a while. A repeated creation then makes a twin. */
    public synchronized void forgetKeys() {
        idsByKey.clear();
    }

    /** Answers the next requests with errors. It still carries them out, as a service behind a gateway may. */
    public synchronized void failNext(Integer... statuses) {
        failures.addAll(List.of(statuses));
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private synchronized void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            int status = quotasByPath.containsKey(path) ? 204 : 404;
            String reply = "";
            switch (exchange.getRequestMethod()) {
                case "POST" -> {
                    String id = idsByKey.computeIfAbsent(
                            path + exchange.getRequestHeaders().getFirst("Idempotency-Key"),
                            key -> create(path, quotaIn(body)));
                    status = 201;
                    reply = "{\"id\": \"" + id + "\"}";
                }
                case "PUT" -> quotasByPath.replace(path, quotaIn(body));
                case "DELETE" -> quotasByPath.remove(path);
                default -> {
                    if (status == 204) {
                        status = 200;
                        reply = "{\"quota\": " + quotasByPath.get(path) + "}";
                    }
                }
            }
            if (!failures.isEmpty()) {
                status = failures.remove();
                reply = "";
                exchange.getResponseHeaders().add("Retry-After", "1");
            }
            exchange.sendResponseHeaders(status, reply.isEmpty() ? -1 : reply.length());
            exchange.getResponseBody().write(reply.getBytes(UTF_8));
        }
    }

    private String create(String collection, int quota) {
        String id = "b-" + Long.toHexString(ThreadLocalRandom.current().nextLong());
        quotasByPath.put(collection + "/" + id, quota);
        return id;
    }

    private static int quotaIn(String body) {
        return JsonParser.parseString(body).getAsJsonObject().get("quota").getAsInt();
    }
}
