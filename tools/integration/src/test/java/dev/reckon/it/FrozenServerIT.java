package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A server or a network that stops without closing anything. */
class FrozenServerIT extends OnACluster {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void idleOperatorNoticesAndMarksWhatItShowsAsStale(boolean http2, @TempDir Path folder) throws Exception {
        Balancer network = closing(new Balancer());
        int port = (http2 ? plane.url() : proxy.url()).getPort();
        network.add(port);
        properties.put(
                "reckon.kubeconfig",
                Files.writeString(
                                folder.resolve("config"),
                                Files.readString(http2 ? plane.kubeconfig() : proxy.kubeconfig())
                                        .replace(":" + port, ":" + network.port()))
                        .toString());
        App app = run(OnACluster::page);
        readyWidget("a", "{text: x}");
        double requests = app.count("reckon.api.requests", "verb", "get");
        if (http2) {
            await().during(Duration.ofSeconds(12))
                    .atMost(Duration.ofSeconds(30))
                    .until(() -> app.isReady() && app.count("reckon.api.requests", "verb", "get") == requests);
        }

        network.freeze();

        eventually(() -> assertThat(app.isReady()).isFalse());
        assertThat(app.overview().staleSince()).isNotNull();
        assertThat(app.overview().informers()).allMatch(watch -> watch.problem() != null);
        assertThat(app.entry("a").resource().staleSince()).isNotNull();

        network.thaw();
        eventually(() -> assertThat(app.isReady()).isTrue());
        app.awaitEntry("a", view -> view.staleSince() == null);
    }
}
