package dev.reckon.dashboard;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.LoggerFactory;

/** A plain TCP relay from another loopback port, which is what {@code kubectl port-forward} amounts to. */
final class PortForward implements AutoCloseable {
    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();

    PortForward(int target) throws IOException {
        threads.execute(() -> accept(target));
    }

    String url(String path) {
        return "http://localhost:" + server.getLocalPort() + path;
    }

    @Override
    public void close() throws IOException {
        server.close();
        threads.shutdownNow();
    }

    private void accept(int target) {
        try {
            while (true) {
                Socket client = server.accept();
                Socket upstream = new Socket(InetAddress.getLoopbackAddress(), target);
                threads.execute(() -> copy(client, upstream));
                threads.execute(() -> copy(upstream, client));
            }
        } catch (IOException closed) {
            LoggerFactory.getLogger(PortForward.class).debug("It has stopped.", closed);
        }
    }

    private static void copy(Socket from, Socket to) {
        try (from;
                to) {
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException closed) {
            LoggerFactory.getLogger(PortForward.class).debug("A socket has closed.", closed);
        }
    }
}
