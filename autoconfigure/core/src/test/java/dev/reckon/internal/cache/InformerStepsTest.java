package dev.reckon.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.ClusterException;
import dev.reckon.internal.cache.InformerSteps.Step;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class InformerStepsTest {
    private final InformerSteps steps = new InformerSteps();

    @BeforeEach
    void reachTheWatch() {
        assertThat(steps.next()).isEqualTo(Step.DISCOVER);
        steps.relist();
        assertThat(steps.next()).as("nothing can be listed before it is found").isEqualTo(Step.DISCOVER);
        steps.discovered();
        assertThat(steps.next()).isEqualTo(Step.LIST);
        steps.listed();
    }

    @Test
    void watchThatLastedResumesAtOnce() {
        steps.watchEnded(true);

        assertThat(steps.next()).isEqualTo(Step.WATCH);
        assertThat(steps.backoff()).isZero();
    }

    @Test
    void sixthWatchThatEndsAtOnceBringsAList() {
        for (int i = 0; i < 6; i++) {
            assertThat(steps.next()).isEqualTo(Step.WATCH);
            steps.watchEnded(false);
        }

        assertThat(steps.next()).isEqualTo(Step.LIST);
        assertThat(steps.backoff()).isBetween(Duration.ofSeconds(2), Duration.ofSeconds(4));
        steps.delivered();
        assertThat(steps.backoff()).isZero();
    }

    @Test
    void outageBringsAListAndA404BringsDiscovery() {
        IntStream.range(0, 20).forEach(i -> steps.failed(403, true));
        assertThat(steps.next()).isEqualTo(Step.WATCH);

        steps.failed(0, true);
        assertThat(steps.next()).isEqualTo(Step.LIST);

        steps.failed(404, false);
        assertThat(steps.next()).isEqualTo(Step.DISCOVER);
    }

    @Test
    void onlyTheFifthStaleListInARowIsBelieved() {
        IntStream.range(0, 4).forEach(i -> steps.believesStaleList());
        steps.listed();

        assertThat(IntStream.range(0, 5).mapToObj(i -> steps.believesStaleList()))
                .containsExactly(false, false, false, false, true);
    }

    @Test
    void statusFollowsListsWishesAndDenials() {
        SyncState sync = new SyncState();
        assertThat(sync.isListWanted()).isTrue();
        sync.listed(5);
        assertThat(sync.isListWanted() || sync.isDenied()).isFalse();
        sync.wantListSince(9);
        assertThat(sync.isListWanted()).isTrue();
        sync.setProblem(new ClusterException(403, "forbidden"));
        assertThat(sync.isDenied()).isTrue();
        sync.listed(9);
        assertThat(sync.isListWanted() || sync.isDenied()).isFalse();
    }
}
