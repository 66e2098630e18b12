package dev.reckon.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** Chooses a proxy as kubectl does: the kubeconfig's, or else that of the environment. */
public final class Proxies {
    private static final Map<String, Integer> PORTS = Map.of("http", 80, "https", 443, "socks5", 1080, "socks5h", 1080);

    private Proxies() {}

    /** Returns the proxy that the environment has for an address; empty for none. */
    static String fromEnvironment(HttpUrl target, Map<String, String> environment) {

        boolean excluded = Stream.of(variable(environment, "no_proxy").split(",", -1))
                .anyMatch(entry -> excludes(entry.strip().toLowerCase(Locale.ROOT), target));
        return isLoopback(target) || excluded ? "" : variable(environment, target.scheme() + "_proxy");
    }

    public static boolean isLoopback(HttpUrl target) {
        return target.host().equals("localhost")
                || address(target.host()).filter(InetAddress::isLoopbackAddress).isPresent();
    }

    /** Returns a proxy's address with its port, or null if it is none. */
    static @Nullable URI parse(String text) {
        try {
            URI url = new URI(text.contains("://") ? text : "http://" + text);
            Integer usual = PORTS.get(url.getScheme());
            return usual == null || url.getHost() == null || url.getPort() > 65_535
                    ? null
                    : new URI(
                            url.getScheme(),
                            url.getUserInfo(),
                            url.getHost(),
                            url.getPort() < 0 ? usual : url.getPort(),
                            null,
                            null,
                            null);
        } catch (URISyntaxException e) {
            return null;
        }
    }

    /** Sends a client through a proxy. One with TLS may have the system's authority, or the cluster's. */
    static void use(OkHttpClient.Builder http, URI proxy, byte @Nullable [] authority) {
        http.proxy(new Proxy(
                proxy.getScheme().startsWith("socks") ? Proxy.Type.SOCKS : Proxy.Type.HTTP,
                // Unresolved, or OkHttp would connect by address, and the proxy's certificate would not match.
                InetSocketAddress.createUnresolved(proxy.getHost(), proxy.getPort())));
        if (proxy.getUserInfo() != null) {
            String login = "Basic "
                    + Base64.getEncoder().encodeToString(proxy.getUserInfo().getBytes(UTF_8));
            http.proxyAuthenticator((route, challenge) -> challenge.request().header("Proxy-Authorization") != null
                    ? null
                    : challenge
                            .request()
                            .newBuilder()
                            .header("Proxy-Authorization", login)
                            .build());
        }
        if (proxy.getScheme().equals("https")) {
            http.socketFactory(toTlsProxy(TlsSockets.context(TlsSockets.trusting(authority, true), null)));
        }
    }

    private static String variable(Map<String, String> environment, String name) {
        String upper = environment.getOrDefault(name.toUpperCase(Locale.ROOT), "");
        return upper.isEmpty() ? environment.getOrDefault(name, "") : upper;
    }

    private static boolean excludes(String entry, HttpUrl target) {
        String[] range = entry.split("/", -1);
        if (range.length == 2 && range[1].matches("\\d{1,3}")) {
            byte[] network = address(range[0]).map(InetAddress::getAddress).orElse(new byte[0]);
            byte[] host = address(target.host()).map(InetAddress::getAddress).orElse(new byte[1]);
            int free = network.length * 8 - Integer.parseInt(range[1]);
            return network.length == host.length
                    && new BigInteger(1, network).shiftRight(free).equals(new BigInteger(1, host).shiftRight(free));
        }
        String name = entry.replaceFirst("^([^:]*|\\[.*]):" + target.port() + "$", "$1")
                .replaceFirst("^\\*\\.", ".")
                .replaceAll("[\\[\\]]", "");
        return entry.equals("*")
                || (!name.isEmpty()
                        && (target.host().equals(name)
                                || target.host().endsWith(name.startsWith(".") ? name : "." + name)));
    }

    /** Returns the address that a text spells out. It looks no name up. */
    private static Optional<InetAddress> address(String text) {
        try {
            return text.matches("\\d{1,3}(\\.\\d{1,3}){3}|[0-9a-f]*:[0-9a-f:.]*")
                    ? Optional.of(InetAddress.getByName(text))
                    : Optional.empty();
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }

    /** OkHttp speaks plain HTTP to a proxy, so it is given sockets that add the TLS. */
    private static SocketFactory toTlsProxy(SSLContext tls) {
        return new UnconnectedSockets() {
            @Override
            public Socket createSocket() throws IOException {
                SSLSocket socket = (SSLSocket) tls.getSocketFactory().createSocket();
                SSLParameters parameters = socket.getSSLParameters();
                parameters.setEndpointIdentificationAlgorithm("HTTPS");
                socket.setSSLParameters(parameters);
                return socket;
            }
        };
    }

    /** Returns whether a client would not go straight to its server, by its own setting or the JVM's. */
    static boolean isUsedBy(ApiClient client) {
        OkHttpClient http = client.getHttpClient();
        List<Proxy> proxies = http.proxy() != null
                ? List.of(http.proxy())
                : http.proxySelector().select(HttpUrl.get(client.getBasePath()).uri());
        return proxies.stream().anyMatch(proxy -> proxy.type() != Proxy.Type.DIRECT);
    }
}
