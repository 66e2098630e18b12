package dev.reckon.it;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.LoggerFactory;

/** Plays a Service: it leads each new connection to the next of some local ports. */
final class Balancer implements AutoCloseable {
    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Integer> targets = new CopyOnWriteArrayList<>();
    private final Queue<Socket> open = new ConcurrentLinkedQueue<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    private volatile CountDownLatch thawed = new CountDownLatch(0);

    Balancer() throws IOException {
        threads.execute(this::accept);
    }

    int port() {
        return server.getLocalPort();
    }

    /** Carries no more bytes, and closes nothing, as a network that has frozen. */
    void freeze() {
        thawed = new CountDownLatch(1);
    }

    void thaw() {
        thawed.countDown();
    }

    long connections() {
        return open.stream().filter(socket -> !socket.isClosed()).count();
    }

    void cutAll() throws IOException {
        for (Socket socket : open) {
            socket.close();
        }
    }

    void add(int port) {
        targets.add(port);
    }

    /** Ends the open connections, and waits until their clients have closed them too. Call it between requests. */
    void cutIdle() {
        for (Socket socket = open.poll(); socket != null; socket = open.poll()) {
            Socket ending = socket;
            try {
                ending.shutdownOutput();
            } catch (IOException closed) {
                continue;
            }
            await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(2)).until(ending::isClosed);
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        threads.shutdownNow();
    }

    private void accept() {
        try {
            for (int turn = 0; ; turn++) {
                Socket client = server.accept();

                Socket upstream = new Socket(InetAddress.getLoopbackAddress(), targets.get(turn % targets.size()));
                open.add(client);
                threads.execute(() -> copy(client, upstream));
                threads.execute(() -> copy(upstream, client));
            }
        } catch (IOException closed) {
            LoggerFactory.getLogger(Balancer.class).debug("It has stopped.", closed);
        }
    }

    private void copy(Socket from, Socket to) {
        try (from;
                to) {
            byte[] buffer = new byte[8192];
            for (int count = from.getInputStream().read(buffer);
                    count >= 0;
                    count = from.getInputStream().read(buffer)) {
                thawed.await();
                to.getOutputStream().write(buffer, 0, count);
            }
        } catch (IOException | InterruptedException closed) {
            LoggerFactory.getLogger(Balancer.class).debug("A socket has closed.", closed);
        }
    }
}
