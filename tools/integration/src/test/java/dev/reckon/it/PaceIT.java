package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reckon.Reconciler;
import dev.reckon.RetryAfter;
import dev.reckon.internal.support.Clocks;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Budgets, limits and delays, on a clock that moves only when the test moves it. */
class PaceIT extends OnACluster {
    private final AtomicLong time = new AtomicLong(1);

    private App runFrozen(Reconciler<Widget> logic) {
        script.logic = logic;
        return start(script, new Clocks(Clock.systemUTC(), Clocks.system().monotonic(), time::get));
    }

    private void assertPassesAfter(Duration more, int expected) {
        time.addAndGet(more.toNanos());
        eventually(() -> assertThat(script.passes).hasValue(expected));
        await().during(QUIET).untilAsserted(() -> assertThat(script.passes).hasValue(expected));
    }

    @Test
    void retriesShareABudgetThatNewWorkDoesNotWaitFor() {
        properties.put("reckon.retry-burst", 3);
        properties.put("reckon.retries-per-second", 1);
        App app = runFrozen((widget, pass) -> {
            if (widget.spec().count() == 0) {
                throw new IllegalStateException("the service is down");
            }
        });
        IntStream.range(0, 8).forEach(i -> widget("w" + i, "{}"));
        assertPassesAfter(Duration.ZERO, 8);
        eventually(() ->
                assertThat(app.count("reckon.requeues", "reason", "retry")).isEqualTo(8));

        assertPassesAfter(Duration.ofMillis(500), 8 + 3);
        assertPassesAfter(Duration.ofSeconds(2), 8 + 3 + 2);
        readyWidget("new", "{count: 1}");
    }

    @Test
    void retryAfterHoldsOtherChangesButNotAnEdit() {
        App app = runFrozen((widget, pass) -> {
            throw new RetryAfter(Duration.ofMinutes(1), "throttled");
        });
        widget("a", "{}");
        assertThat(awaitNotReady("a", "throttled").text("reason")).isEqualTo("RetryAfter");
        app.awaitEntry("a", view -> view.requeues() >= 1);
        annotate("a", "nudge", "x");
        assertPassesAfter(Duration.ofSeconds(59), 1);
        assertPassesAfter(Duration.ofSeconds(1), 2);

        edit("a", "{count: 1}");

        assertPassesAfter(Duration.ZERO, 3);
    }

    @Test
    void limitSpacesPasses() {
        properties.put("reckon.reconcilers.script.passes-per-second", 2);
        runFrozen((widget, pass) -> {});
        IntStream.range(0, 3).forEach(i -> widget("w" + i, "{}"));

        assertPassesAfter(Duration.ofMillis(0), 1);
        assertPassesAfter(Duration.ofMillis(499), 1);
        assertPassesAfter(Duration.ofMillis(1), 2);
    }

    @Test
    void debounceMakesOnePassOfABurst() {
        properties.put("reckon.debounce", "2s");
        App app = runFrozen(OnACluster::page);
        widget("a", "{text: x}");
        IntStream.range(0, 5).forEach(i -> edit("a", "{text: v" + i + "}"));
        app.awaitEntry("a", view -> view.generation() == 6);
        assertPassesAfter(Duration.ZERO, 0);

        assertPassesAfter(Duration.ofSeconds(2), 1);
        assertThat(kube.awaitReady("widgets", "a").text("status.echo")).isEqualTo("v4");
    }
}
