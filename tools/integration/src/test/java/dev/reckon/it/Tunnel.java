package dev.reckon.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ServerSocketFactory;
import org.slf4j.LoggerFactory;

/** A proxy on loopback that answers CONNECT, and leads every name to one local port. */
final class Tunnel implements AutoCloseable {
    final List<String> requests = new CopyOnWriteArrayList<>();
    private final ServerSocket server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final int target;

    Tunnel(ServerSocketFactory sockets, int target) throws IOException {
        this.server = sockets.createServerSocket(0, 50, InetAddress.getLoopbackAddress());
        this.target = target;
        quietly(() -> {
            while (true) {
                Socket client = server.accept();
                quietly(() -> relay(client));
            }
        });
    }

    int port() {
        return server.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        server.close();
        threads.shutdownNow();
    }

    private interface Work {
        void run() throws IOException;
    }

    private void relay(Socket client) throws IOException {
        try (client;
                Socket upstream = new Socket(InetAddress.getLoopbackAddress(), target)) {
            StringBuilder head = new StringBuilder();
            for (int next = 0; next >= 0 && head.indexOf("\r\n\r\n") < 0; head.append((char) next)) {
                next = client.getInputStream().read();
            }
            requests.add(head.toString());
            client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
            quietly(() -> upstream.getInputStream().transferTo(client.getOutputStream()));
            client.getInputStream().transferTo(upstream.getOutputStream());
        }
    }

    private void quietly(Work work) {
        threads.execute(() -> {
            try {
                work.run();
            } catch (IOException closed) {
                LoggerFactory.getLogger(Tunnel.class).debug("A socket has closed.", closed);
            }
        });
    }
}
