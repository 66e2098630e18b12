package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.testkit.Request;
import io.kubernetes.client.openapi.models.V1Secret;
import io.kubernetes.client.openapi.models.V1ServiceAccount;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** Watches past the first few take no thread. These tests count the JVM's threads, so they run alone. */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class ManyWatchesIT extends OnACluster {
    private static final int NAMES = 250;

    private static Set<Thread> threads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("(reckon-(?!testkit)|HttpClient).*"))
                .collect(Collectors.toSet());
    }

    @Test
    void manyNamesTakeFewThreadsAndSocketsAlsoAfterTheyAreCut(@TempDir Path folder) throws Exception {
        Balancer network = closing(new Balancer());
        network.add(plane.url().getPort());
        properties.put(
                "reckon.kubeconfig",
                Files.writeString(
                                folder.resolve("config"),
                                Files.readString(plane.clientCertificateKubeconfig())
                                        .replace(":" + plane.url().getPort(), ":" + network.port()))
                        .toString());
        Set<Thread> before = threads();
        App app = run((widget, pass) -> widget.status(new Widget.Status(null, (int) IntStream.range(0, NAMES)
                .filter(i -> pass.get(V1Secret.class, "s" + i).isPresent())
                .count())));
        readyWidget("a", "{}");

        for (int round = 1; round <= 2; round++) {
            int expected = round;
            eventually(() -> assertThat(app.count("reckon.api.requests", "verb", "watch", "code", "200"))
                    .isGreaterThan(expected * NAMES));
            kube.create("{apiVersion: v1, kind: Secret, metadata: {name: s" + (NAMES - round) + "}}");
            kube.await("widgets", "a", widget -> widget.number("status.count") == expected);
            eventually(() -> assertThat(threads())
                    .filteredOn(thread -> !before.contains(thread))
                    .hasSizeLessThan(75));
            assertThat(network.connections()).isLessThan(40);
            network.cutAll();
        }
    }

    @Test
    void manyNamespacesAreDiscoveredOnceAndADeletionListsOnlyItsOwn() {
        List<String> namespaces = Stream.concat(
                        IntStream.range(0, 19).mapToObj(i -> kube.newNamespace().namespace()), Stream.of(namespace))
                .toList();
        properties.put("reckon.namespaces", String.join(",", namespaces));
        Set<Thread> before = threads();
        run((widget, pass) -> pass.after(pass.apply("first", data("x"))).apply("second", data("x")));
        assertThat(proxy.requests(request -> request.target().matches("/api/v1|/apis/[^/]+/v1")))
                .map(Request::target)
                .hasSize(4)
                .doesNotHaveDuplicates();
        readyWidget("a", "{}");
        eventually(() -> assertThat(threads())
                .filteredOn(thread -> !before.contains(thread))
                .hasSizeLessThan(75));
        settle();

        kube.delete("widgets", "a");

        kube.awaitGone("widgets", "a");
        assertThat(proxy.requests()).hasSizeLessThan(20);
        assertThat(names("configmaps")).isEmpty();
    }

    @Test
    void watchWithNoThreadRecoversFromSilenceExpiryAndRefusals() {
        properties.put("reckon.watch-timeout", "2s");
        App app = run((widget, pass) -> widget.status(new Widget.Status(null, (int) IntStream.range(0, 30)
                .filter(i -> pass.get(V1ServiceAccount.class, "s" + i).isPresent())
                .count())));
        readyWidget("a", "{}");
        List<Runnable> faults = List.of(
                () -> proxy.muteWatches("serviceaccounts"),
                () -> proxy.expireWatches("serviceaccounts"),
                () -> proxy.refuseFor(Duration.ofSeconds(1)));

        for (int i = 0; i < faults.size(); i++) {
            int expected = i + 1;
            faults.get(i).run();
            kube.create("{apiVersion: v1, kind: ServiceAccount, metadata: {name: s" + (29 - i) + "}}");
            kube.await("widgets", "a", widget -> widget.number("status.count") == expected);
        }
        assertThat(app.isLive()).isTrue();
    }
}
