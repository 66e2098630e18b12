package dev.reckon.sample.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.FaultProxy;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** Every change to Pods, pools and Secrets, from watches that suffer no fault. */
final class History implements AutoCloseable {
    private static final String MARKERS = """
            {apiVersion: v1, kind: Pod, metadata: {name: marker}, spec: {containers: [{name: a, image: a}]}}
            ---
            {apiVersion: v1, kind: Secret, metadata: {name: marker}}
            ---
            {apiVersion: samples.reckon.dev/v1, kind: WorkerPool, metadata: {name: marker}, spec: {replicas: 0, image: a}}
            """;

    record Change(String type, Json object) {
        long revision() {
            return Long.parseLong(object.resourceVersion());
        }
    }

    private final Kube kube;
    private final FaultProxy plainHttp;
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Queue<Change> changes = new ConcurrentLinkedQueue<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> watches;

    History(ControlPlane plane) {
        kube = plane.kube();
        plainHttp = FaultProxy.start(plane);
        watches = Stream.of(
                        "/api/v1/namespaces/default/pods",
                        "/api/v1/namespaces/default/secrets",
                        "/apis/samples.reckon.dev/v1/namespaces/default/workerpools")
                .<Future<?>>map(path -> {
                    String start = kube.request("GET", path, "").resourceVersion();
                    return threads.submit(() -> follow(path, start));
                })
                .toList();
    }

    /** The changes in the order they were stored. One etcd holds all kinds here, so their versions can be compared. */
    List<Change> untilNow() {
        kube.create(MARKERS);
        await().atMost(Duration.ofMinutes(1)).until(() -> {
            for (Future<?> watch : watches) {
                if (watch.isDone()) {
                    watch.get();
                }
            }
            return changes.stream()
                            .filter(change -> change.type().equals("ADDED")
                                    && change.object().name().equals("marker"))
                            .count()
                    == watches.size();
        });
        return changes.stream()
                .filter(change -> !change.object().name().equals("marker"))
                .sorted(Comparator.comparingLong(Change::revision))
                .toList();
    }

    // The server ends a watch now and then, and the next goes on from its last event.
    private Void follow(String path, String start) throws Exception {
        String version = start;
        while (!threads.isShutdown()) {
            URI uri = plainHttp.url().resolve(path + "?watch=true&resourceVersion=" + version);
            try (Stream<String> lines = client.send(HttpRequest.newBuilder(uri).build(), BodyHandlers.ofLines())
                    .body()) {
                for (var each = lines.iterator(); each.hasNext(); ) {
                    Json event = Json.parse(each.next());
                    assertThat(event.text("type")).as("%s", event).isIn("ADDED", "MODIFIED", "DELETED");
                    changes.add(new Change(event.text("type"), event.at("object")));
                    version = event.at("object").resourceVersion();
                }
            }
        }
        return null;
    }

    @Override
    public void close() {
        threads.shutdownNow();
        plainHttp.close();
    }
}
