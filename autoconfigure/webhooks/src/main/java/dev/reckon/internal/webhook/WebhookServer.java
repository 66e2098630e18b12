package dev.reckon.internal.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.reckon.internal.client.CertifiedKey;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.support.Clocks;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/** Serves the hooks over TLS, and nothing else. It is the JDK's server, so the application needs no web stack. */
final class WebhookServer {
    private final HttpsServer server;
    private final Hooks hooks;
    private final Exchanges exchanges;
    private final Clocks clocks;
    private final WebhookListener listener;
    private volatile @Nullable CertifiedKey certificate;

    WebhookServer(InetSocketAddress address, Hooks hooks, Clocks clocks, WebhookListener listener)
            throws IOException, GeneralSecurityException {
        this.hooks = hooks;
        this.clocks = clocks;
        this.listener = listener;
        this.exchanges = new Exchanges(clocks);
        // It writes a reply in two parts, which would otherwise wait 40 ms for each other. There is no other way to set
        // this.
        System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(new KeyManager[] {new CurrentKey()}, null, null);
        server = HttpsServer.create(address, 512);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.setExecutor(exchanges);
        server.createContext("/", this::serve);
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    /** New connections get this certificate from now on. */
    void present(CertifiedKey other) {
        certificate = other;
    }

    void cutOffOverdue() {
        exchanges.cutOffOverdue();
    }

    void stop() {
        server.stop(0);
        exchanges.stop();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Hooks.Endpoint endpoint = hooks.at(exchange.getRequestURI().getPath());
            if (endpoint == null || !exchange.getRequestMethod().equals("POST")) {
                refuse(exchange, 404, "There is no such webhook in this operator. Check that its bean is active.");
                return;
            }
            String length = String.valueOf(exchange.getRequestHeaders().getFirst("Content-Length"));
            if (length.matches("\\d{1,18}") && Long.parseLong(length) > endpoint.largestBody()) {
                tooLarge(exchange, endpoint);
            } else if (!endpoint.places().tryAcquire()) {
                // Read and dropped, since a client that is cut off while it sends would never see the answer.
                exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
                // Without this header, the API server fails the user's request and does not try again.
                exchange.getResponseHeaders().add("Retry-After", "1");
                fail(exchange, endpoint, 429, "Too many calls of this webhook are running. Make it faster.");
            } else {
                try {
                    byte[] body = exchange.getRequestBody().readNBytes(endpoint.largestBody() + 1);
                    exchanges.hasRead();
                    if (body.length > endpoint.largestBody()) {
                        tooLarge(exchange, endpoint);
                    } else {
                        review(exchange, endpoint, body);
                    }
                } finally {
                    endpoint.places().release();
                }
            }
        }
    }

    private void tooLarge(HttpExchange exchange, Hooks.Endpoint endpoint) throws IOException {
        fail(exchange, endpoint, 413, "The review is larger than " + (endpoint.largestBody() >> 20) + " MB.");
    }

    private void review(HttpExchange exchange, Hooks.Endpoint endpoint, byte[] body) throws IOException {
        JsonObject review;
        try {
            review = Trees.object(Trees.parse(new String(body, UTF_8)));
        } catch (JsonParseException | UnfitObjectException e) {
            review = new JsonObject();
        }
        if (!(review.get("request") instanceof JsonObject request)) {
            fail(exchange, endpoint, 400, "The body is no review, or is nested more than 200 levels deep.");
            return;
        }
        long began = clocks.nanos();
        Answer answer = endpoint.review().apply(request);
        listener.reviewed(
                endpoint.spec(),
                answer,
                new WebhookListener.Sender(
                        Trees.text(request, "userInfo", "username"),
                        Trees.text(request, "dryRun").equals("true")),
                clocks.nanos() - began);
        JsonObject reply = Trees.of("apiVersion", Trees.text(review, "apiVersion"), "kind", Trees.text(review, "kind"));
        reply.add("response", answer.response());
        send(exchange, 200, "application/json", Trees.bytes(reply));
    }

    private void fail(HttpExchange exchange, Hooks.Endpoint endpoint, int code, String why) throws IOException {
        listener.reviewed(
                endpoint.spec(),
                new Answer(new JsonObject(), Answer.Result.ERROR, "", List.of(why)),
                WebhookListener.Sender.NOBODY,
                0);
        refuse(exchange, code, why);
    }

    private static void refuse(HttpExchange exchange, int code, String why) throws IOException {
        exchange.getResponseHeaders().add("Connection", "close");
        send(exchange, code, "text/plain", why.getBytes(UTF_8));
    }

    private static void send(HttpExchange exchange, int code, String type, byte[] body) throws IOException {
        exchange.getResponseHeaders().add("Content-Type", type);
        exchange.sendResponseHeaders(code, body.length);
        exchange.getResponseBody().write(body);
        exchange.getResponseBody().flush();
    }

    /** Its aliases are certificates themselves, by serial number, so that a handshake never mixes two. */
    private final class CurrentKey extends X509ExtendedKeyManager {
        private final Map<String, CertifiedKey> byAlias = new ConcurrentHashMap<>();

        @Override
        public @Nullable String chooseEngineServerAlias(String keyType, Principal[] issuers, SSLEngine engine) {
            CertifiedKey current = certificate;
            if (current == null || !current.key().getAlgorithm().equals(keyType)) {
                return null;
            }
            String alias = current.chain().get(0).getSerialNumber() + " "
                    + current.key().hashCode();
            byAlias.put(alias, current);
            return alias;
        }

        @Override
        public X509Certificate[] getCertificateChain(String alias) {
            return requireNonNull(byAlias.get(alias)).chain().toArray(X509Certificate[]::new);
        }

        @Override
        public PrivateKey getPrivateKey(String alias) {
            return requireNonNull(byAlias.get(alias)).key();
        }

        @Override
        public String[] getClientAliases(String keyType, Principal[] issuers) {
            return new String[0];
        }

        @Override
        public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
            return null;
        }

        @Override
        public String[] getServerAliases(String keyType, Principal[] issuers) {
            return new String[0];
        }

        @Override
        public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
            return null;
        }
    }
}
