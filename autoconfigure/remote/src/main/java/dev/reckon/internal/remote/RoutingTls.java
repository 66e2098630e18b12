package dev.reckon.internal.remote;

import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.function.BiFunction;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLContextSpi;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSessionContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;

/** A TLS context that hands each connection of an HTTP client on to the context for its server. */
final class RoutingTls extends SSLContextSpi {
    private final BiFunction<String, Integer, SSLContext> contexts;
    private final SSLContext plain;

    private RoutingTls(BiFunction<String, Integer, SSLContext> contexts, SSLContext plain) {
        this.contexts = contexts;
        this.plain = plain;
    }

    /** The function gives the context for a host and a port. */
    static SSLContext of(BiFunction<String, Integer, SSLContext> contexts) {
        try {
            SSLContext plain = SSLContext.getInstance("TLS");
            plain.init(new KeyManager[0], new TrustManager[0], null);
            return new SSLContext(new RoutingTls(contexts, plain), plain.getProvider(), plain.getProtocol()) {};
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM has no TLS.", e);
        }
    }

    @Override
    protected SSLEngine engineCreateSSLEngine(String host, int port) {
        return contexts.apply(host, port).createSSLEngine(host, port);
    }

    // The rest only tells the client which protocols there are. It trusts nobody.

    @Override
    protected void engineInit(KeyManager[] keys, TrustManager[] trust, SecureRandom random) {}

    @Override
    protected SSLSocketFactory engineGetSocketFactory() {
        return plain.getSocketFactory();
    }

    @Override
    protected SSLServerSocketFactory engineGetServerSocketFactory() {
        return plain.getServerSocketFactory();
    }

    @Override
    protected SSLEngine engineCreateSSLEngine() {
        return plain.createSSLEngine();
    }

    @Override
    protected SSLSessionContext engineGetServerSessionContext() {
        return plain.getServerSessionContext();
    }

    @Override
    protected SSLSessionContext engineGetClientSessionContext() {
        return plain.getClientSessionContext();
    }
}
