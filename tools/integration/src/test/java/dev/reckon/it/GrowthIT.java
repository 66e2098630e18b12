package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Child;
import dev.reckon.Resources;
import dev.reckon.testkit.WorkloadSimulator;
import io.kubernetes.client.openapi.models.V1Pod;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The requests of a change grow in step with the number of children. */
class GrowthIT extends OnACluster {
    @BeforeEach
    void bePatient() {
        kube = kube.withTimeout(Duration.ofMinutes(3));
    }

    private int requestsOf(Runnable change) {
        settle();
        change.run();
        proxy.awaitSilence(QUIET);
        return proxy.requests(request -> true).size();
    }

    private int roll(String name, int members) {
        readyWidget(name, "{text: old, count: " + members + "}");
        return requestsOf(() -> {
            edit(name, "{text: new}");
            kube.awaitReady("widgets", name);
        });
    }

    @Test
    void rollOfTenTimesTheMembers() {
        closing(new WorkloadSimulator(kube).automatic());
        run((widget, pass) -> pass.roll(IntStream.range(0, widget.spec().count())
                        .mapToObj(i -> Resources.fromJson(
                                Resources.toJson(Manifests.pod(
                                        widget.name() + i,
                                        "args: [" + widget.spec().text() + "]",
                                        "")),
                                V1Pod.class))
                        .toList())
                .minReady(Duration.ZERO));

        int few = roll("a", 3);

        assertThat(roll("b", 30)).isLessThan(12 * few);
    }

    private int renameAndDelete(String name, int links) {
        readyWidget(name, "{text: old, count: " + links + "}");
        return requestsOf(() -> {
                    edit(name, "{text: new}");
                    kube.awaitReady("widgets", name);
                    kube.awaitList(
                            "configmaps",
                            all -> all.stream().noneMatch(each -> each.name().startsWith("old")));
                })
                + requestsOf(() -> {
                    kube.delete("widgets", name);
                    kube.awaitGone("widgets", name);
                });
    }

    @Test
    void chainOfTenTimesTheLength() {
        run((widget, pass) -> {
            Child<?> last = pass.apply(widget.spec().text() + 0, data(""));
            for (int i = 1; i < widget.spec().count(); i++) {
                last = pass.after(last).apply(widget.spec().text() + i, data(""));
            }
        });

        int few = renameAndDelete("a", 10);

        assertThat(renameAndDelete("b", 100)).isLessThan(12 * few);
    }
}
