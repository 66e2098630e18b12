package dev.reckon.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

/** Shows a consumer every object of a resource, and again at each change, across restarts of the API server. */
final class Follower implements AutoCloseable {
    private final Kube kube;
    private final ResourceType type;
    private final Consumer<Json> consumer;
    private final Thread thread;
    private volatile boolean closed;

    Follower(Kube kube, String resource, Consumer<Json> consumer) {
        this.kube = kube;
        this.type = kube.type(resource);
        this.consumer = consumer;
        thread = Await.daemon("follow-" + resource, this::run);
    }

    private void run() {
        try {
            while (!closed) {
                try {
                    follow();
                } catch (IOException | UncheckedIOException | KubeException ignored) {
                    // The API server is away or starting. The next list catches up.
                }
                Thread.sleep(200);
            }
        } catch (InterruptedException | IllegalStateException e) {
            if (!closed) {
                throw new IllegalStateException("Stopped following " + type.plural(), e);
            }
        }
    }

    private void follow() throws IOException, InterruptedException {
        String path = type.path(kube.namespace());
        Json list = kube.rest().get(path);
        Rest.items(type, list).forEach(consumer);
        BlockingQueue<String> lines = new LinkedBlockingQueue<>();
        String watch = path + "?watch=true&resourceVersion=" + list.resourceVersion();
        try (EventStream stream =
                new EventStream(kube.rest().api(), watch, Map.of(), lines::add, clean -> lines.add(""))) {
            for (String line = lines.take(); stream.status() == 200 && !line.isEmpty(); line = lines.take()) {
                Json event = new Json(Rest.parse(line));
                if (event.text("type").matches("ADDED|MODIFIED")) {
                    consumer.accept(event.at("object"));
                }
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        try {
            thread.join(5000);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
