package dev.reckon.internal.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocket;
import okhttp3.CipherSuite;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.DefaultConnectionReuseStrategy;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.DefaultHttpResponseParserFactory;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.message.MessageSupport;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.io.Closer;

/** One HTTP/1.1 connection of {@link DirectWrites}. One thread at a time uses it, and any thread may close it. */
final class WriteConnection {
    private static final Http1Config LIMITS = Http1Config.custom()
            // A connection has three buffers, and most writes and replies fit in this.
            .setBufferSize(4096)
            // Each unknown field draws a warning in a header of its own, and by default a reply may have only 100.
            .setMaxHeaderCount(10_000)
            .setMaxLineLength(256 * 1024)
            .build();

    private final OkHttpClient client;
    private final HttpUrl server;
    private final DefaultBHttpClientConnection http = new DefaultBHttpClientConnection(
            LIMITS, null, null, null, null, null, new DefaultHttpResponseParserFactory(LIMITS));
    private final Socket socket = new Socket(Proxy.NO_PROXY);

    /** It connects at its first request, with the time limit, the certificates and the TLS settings of the client. */
    WriteConnection(OkHttpClient client, HttpUrl server) {
        this.client = client;
        this.server = server;
    }

    boolean isTo(HttpUrl other) {
        return server.equals(other);
    }

    /** Sends a request once, and closes itself unless it can carry another. */
    Reply exchange(ClassicHttpRequest request) throws IOException {
        boolean reusable = false;
        try {
            if (!http.isOpen()) {
                connect();
                http.bind(server.isHttps() ? handshake() : socket);
            }
            boolean sent = send(request);
            ClassicHttpResponse response;
            do {
                response = http.receiveResponseHeader();
            } while (response.getCode() < HttpStatus.SC_OK);
            Reply reply = read(response);
            reusable = sent
                    && DefaultConnectionReuseStrategy.INSTANCE.keepAlive(request, response, HttpCoreContext.create());
            return reply;
        } catch (HttpException e) {
            throw new IOException("the reply is not HTTP", e);
        } finally {
            if (!reusable) {
                close();
            }
        }
    }

    /** Returns whether the server has closed it, which takes a millisecond to find out. */
    boolean isStale() {
        try {
            return http.isStale();
        } catch (IOException broken) {
            return true;
        }
    }

    /** {@link TlsSockets} closes the socket too, when the client's certificate changes. */
    boolean isClosed() {
        return socket.isClosed();
    }

    /** Closes the socket beneath TLS, which ends whatever waits on it, and itself waits for nothing. */
    void close() {
        Closer.closeQuietly(socket);
    }

    /**
     * Returns false if the server has stopped reading. It may have said why, as it does of a body that is too large.
     */
    private boolean send(ClassicHttpRequest request) throws HttpException {
        try {
            http.sendRequestHeader(request);
            http.sendRequestEntity(request);
            http.flush();
            return true;
        } catch (IOException cutOff) {
            return false;
        }
    }

    private Reply read(ClassicHttpResponse response) throws IOException, HttpException {
        byte[] body = {};
        if (MessageSupport.canResponseHaveBody(null, response)) {
            http.receiveResponseEntity(response);
            body = EntityUtils.toByteArray(response.getEntity());
        }
        Header retryAfter = response.getFirstHeader("Retry-After");
        List<String> warnings = new ArrayList<>();
        // HttpCore takes each byte for a character. A Secret's value is only redacted if it is spelt right.
        response.headerIterator("Warning")
                .forEachRemaining(
                        header -> warnings.add(new String(header.getValue().getBytes(ISO_8859_1), UTF_8)));
        return new Reply(response.getCode(), retryAfter == null ? null : retryAfter.getValue(), warnings, body);
    }

    private void connect() throws IOException {
        try {
            socket.connect(new InetSocketAddress(server.host(), server.port()), client.connectTimeoutMillis());
        } catch (ConnectException e) {
            throw new ConnectException(e.getMessage() + " at " + server.host() + ":" + server.port());
        }
        socket.setTcpNoDelay(true);
    }

    private Socket handshake() throws IOException {
        SSLSocket tls = (SSLSocket) client.sslSocketFactory().createSocket(socket, server.host(), server.port(), true);
        List<String> enabled = List.of(tls.getEnabledCipherSuites());
        tls.setEnabledCipherSuites(
                requireNonNull(client.connectionSpecs().get(0).cipherSuites()).stream()
                        .map(CipherSuite::javaName)
                        .filter(enabled::contains)
                        .toArray(String[]::new));
        tls.startHandshake();
        if (!client.hostnameVerifier().verify(server.host(), tls.getSession())) {
            throw new SSLHandshakeException("the server's certificate is not for " + server.host());
        }
        return tls;
    }
}
