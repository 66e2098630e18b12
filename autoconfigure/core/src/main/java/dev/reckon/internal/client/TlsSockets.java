package dev.reckon.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.pem.PemContent;

/** TLS to the API server, with a client certificate that can change and a server name of its own. */
final class TlsSockets extends SSLSocketFactory {
    private final X509TrustManager trust;
    private final String serverName;
    private final Set<Socket> open = Collections.newSetFromMap(new WeakHashMap<>());
    private @Nullable CertifiedKey certificate;
    private SSLContext current;

    /** An empty name stands for the server's host. */
    TlsSockets(X509TrustManager trust, String serverName) {
        this.trust = trust;
        this.serverName = serverName;
        this.current = context(trust, null);
    }

    /** Returns a manager that trusts the authorities in a text, if there is one, and those of the system if asked. */
    static X509TrustManager trusting(byte @Nullable [] pem, boolean alsoSystem) {
        try {
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            KeyStore store = pem == null ? null : emptyStore();
            if (store != null) {
                List<Certificate> authorities =
                        new ArrayList<>(PemContent.of(new String(pem, UTF_8)).getCertificates());
                authorities.addAll(alsoSystem ? List.of(trusting(null, true).getAcceptedIssuers()) : List.of());
                for (Certificate authority : authorities) {
                    store.setCertificateEntry("authority" + store.size(), authority);
                }
            }
            factory.init(store);
            return (X509TrustManager) factory.getTrustManagers()[0];
        } catch (GeneralSecurityException | IOException | IllegalStateException e) {
            throw new IllegalArgumentException("A certificate authority cannot be read.", e);
        }
    }

    /** Returns another object whenever the certificate has changed. */
    synchronized SSLContext context() {
        return current;
    }

    /** Returns whether the server's certificate is for the host in its address. */
    boolean checksHostName() {
        return serverName.isEmpty();
    }

    /** A connection keeps the certificate that it began with, so a new one closes them all. */
    synchronized void present(@Nullable CertifiedKey other) throws IOException {
        if (!Objects.equals(certificate, other)) {
            current = context(trust, other);
            certificate = other;
            for (Socket socket : open) {
                socket.close();
            }
            open.clear();
        }
    }

    @Override
    public synchronized Socket createSocket(Socket plain, String host, int port, boolean autoClose) throws IOException {
        SSLSocket socket = (SSLSocket) current.getSocketFactory()
                .createSocket(plain, serverName.isEmpty() ? host : serverName, port, autoClose);
        if (serverName.matches("[\\w.-]*[A-Za-z][\\w.-]*")) {
            // By itself the JDK sends only a name that has a dot.
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setServerNames(List.of(new SNIHostName(serverName)));
            socket.setSSLParameters(parameters);
        }
        open.add(plain);
        return socket;
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return createSocket(new Socket(host, port), host, port, true);
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
        return createSocket(new Socket(host, port, local, localPort), host, port, true);
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        return createSocket(host.getHostName(), port);
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) throws IOException {
        return createSocket(host.getHostName(), port, local, localPort);
    }

    @Override
    public synchronized String[] getDefaultCipherSuites() {
        return current.getSocketFactory().getDefaultCipherSuites();
    }

    @Override
    public synchronized String[] getSupportedCipherSuites() {
        return current.getSocketFactory().getSupportedCipherSuites();
    }

    static SSLContext context(X509TrustManager trust, @Nullable CertifiedKey certificate) {
        try {
            KeyStore store = emptyStore();
            if (certificate != null) {
                store.setKeyEntry(
                        "client",
                        certificate.key(),
                        new char[0],
                        certificate.chain().toArray(Certificate[]::new));
            }
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, new char[0]);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), new TrustManager[] {trust}, null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalArgumentException("The client certificate cannot be used.", e);
        }
    }

    // JKS, because PKCS12 spends thousands of hash rounds on a store that never leaves memory.
    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }
}
