package dev.reckon.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The server behind a {@link FaultProxy}: a thread for each connection, which puts each request to the rules. */
final class Relay implements AutoCloseable {
    final Queue<Request> requests = new ConcurrentLinkedQueue<>();
    final List<FaultRule> rules = new CopyOnWriteArrayList<>();
    final Watches watches = new Watches();
    final Queue<Throwable> callbackFailures = new ConcurrentLinkedQueue<>();
    volatile BooleanSupplier refusing = () -> false;
    volatile Consumer<Request> onCommit = request -> {};
    volatile @Nullable String token;

    private final ApiServer api;
    private final ServerSocket server;
    private final Set<Connection> connections = ConcurrentHashMap.newKeySet();

    Relay(ApiServer api) {
        this.api = api;
        try {
            server = Ports.listen(0);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot listen on " + Ports.HOST, e);
        }
        Await.daemon("proxy", this::accept);
    }

    int port() {
        return server.getLocalPort();
    }

    void cutConnections() {
        connections.forEach(Connection::close);
    }

    @Override
    public void close() {
        try {
            server.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            cutConnections();
        }
    }

    private void accept() {
        while (!server.isClosed()) {
            try {
                Connection connection = new Connection(server.accept());
                connections.add(connection);
                Await.daemon("connection", () -> serve(connection));
            } catch (IOException ignored) {
                // The proxy was closed, or a client left at once.
            }
        }
    }

    private void serve(Connection client) {
        try (client) {
            for (boolean open = true; open && !server.isClosed(); ) {
                Request request = client.read();
                requests.add(request);
                try {
                    open = handle(request, client);
                } finally {
                    request.finish();
                }
            }
        } catch (IOException ignored) {
            // Either side has gone. Closing the connection tells the other, as it would with no proxy.
        } catch (RuntimeException | AssertionError e) {
            callbackFailures.add(e);
        } finally {
            connections.remove(client);
        }
    }

    /** Returns whether the connection can take another request. */
    private boolean handle(Request request, Connection client) throws IOException {
        // Whoever gets through acts as the administrator, so a web page must not, by its own origin or a rebound name.
        if (!request.header("Origin").isEmpty()
                || !request.header("Host").matches("(127\\.0\\.0\\.1|localhost)(:\\d+)?")) {
            return answer(request, client, new FaultRule.Answer(false, 403, Map.of(), FaultRule.status(403)));
        }
        if (refusing.getAsBoolean()) {
            request.suffered("refused");
            return false;
        }
        claimAll(FaultRule.Before.class, request)
                .forEach(action -> action.callback().accept(request));
        FaultRule.Verdict verdict = rules.stream()
                .map(rule -> rule.claim(FaultRule.Verdict.class, request))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        if (verdict == null && request.isWatch()) {
            return !watches.relay(api, request, headers(request), client);
        }
        if (verdict == null) {
            HttpResponse<byte[]> response = forward(request);
            Map<String, String> kept = new HashMap<>();
            for (String name : List.of("Content-Type", "Retry-After", "Warning")) {
                response.headers().firstValue(name).ifPresent(value -> kept.put(name, value));
            }
            client.reply(response.statusCode(), kept, response.body());
            return true;
        }
        if (verdict.commits() && !request.isWatch()) {
            forward(request);
        }
        if (verdict instanceof FaultRule.Answer answer) {
            return answer(request, client, answer);
        }
        request.suffered(verdict.commits() ? "reply dropped" : "dropped");
        return false;
    }

    private HttpResponse<byte[]> forward(Request request) throws IOException {
        HttpResponse<byte[]> response = api.send(
                request.method(), request.target(), headers(request), request.bytes(), BodyHandlers.ofByteArray());
        request.served(response.statusCode(), new String(response.body(), UTF_8));
        if (request.isCommitted()) {
            onCommit.accept(request);
        }
        claimAll(FaultRule.After.class, request)
                .forEach(action -> action.callback().accept(request));
        return response;
    }

    private static boolean answer(Request request, Connection client, FaultRule.Answer answer) throws IOException {
        request.suffered(answer.commits() ? "injected in place of " + request.status() : "injected");
        request.answered(answer.status(), answer.body());
        client.reply(answer.status(), answer.headers(), answer.body().getBytes(UTF_8));
        return true;
    }

    private <A extends FaultRule.Action> List<A> claimAll(Class<A> sort, Request request) {
        List<A> actions = new ArrayList<>();
        for (FaultRule rule : rules) {
            A action = rule.claim(sort, request);
            if (action != null) {
                actions.add(action);
            }
        }
        return actions;
    }

    private Map<String, String> headers(Request request) {
        Map<String, String> headers = new HashMap<>();
        for (String name : List.of("Accept", "Content-Type", "User-Agent")) {
            if (!request.header(name).isEmpty()) {
                headers.put(name, request.header(name));
            }
        }
        if (request.isWatch() && request.header("Accept").contains("protobuf")) {
            headers.put("Accept", Rest.JSON); // events are relayed line by line
        }
        String bearer = token;
        if (bearer != null) {
            headers.put("Authorization", "Bearer " + bearer);
        }
        return headers;
    }
}
