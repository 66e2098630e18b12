package dev.reckon.testkit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** Loopback ports. */
final class Ports {
    static final String HOST = "127.0.0.1";
    private static final Set<Integer> HANDED_OUT = ConcurrentHashMap.newKeySet();

    private Ports() {}

    /** Below the ephemeral range, so that no outgoing connection takes the port while its server restarts. */
    static int free() {
        IOException failure = null;
        for (int attempt = 0; attempt < 200; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(15_000, 30_000);
            if (HANDED_OUT.add(port)) {
                try (ServerSocket socket = listen(port)) {
                    return socket.getLocalPort();
                } catch (IOException e) {
                    failure = e;
                }
            }
        }
        throw new IllegalStateException("Found no free port on " + HOST + " between 15000 and 30000", failure);
    }

    @SuppressWarnings("AddressSelection") // a literal has one address
    static ServerSocket listen(int port) throws IOException {
        return new ServerSocket(port, 256, InetAddress.getByName(HOST));
    }
}
