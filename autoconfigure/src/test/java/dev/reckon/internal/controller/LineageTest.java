package dev.reckon.internal.controller;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;

class LineageTest {
    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    private static Lineage chain(int hops, long nanosEach, IntFunction<String> resource, IntPredicate mixed) {
        Lineage lineage = Lineage.start(resource.apply(0), 0);
        for (int i = 1; i <= hops; i++) {
            lineage = lineage.next(resource.apply(i), false, mixed.test(i), i * nanosEach);
        }
        return lineage;
    }

    @Test
    void chainThatComesBackIsALoopOnceItHasLastedOrIsVeryLong() {
        assertThat(chain(100, SECOND / 100, i -> "r" + i % 5, i -> false).isLoop())
                .isFalse();
        assertThat(chain(100, SECOND / 10, i -> "r" + i % 5, i -> false).isLoop())
                .isTrue();
        assertThat(chain(300, 1, i -> "r" + i % 5, i -> false).isLoop()).isTrue();
    }

    @Test
    void longChainOfDependenciesIsNoLoop() {
        assertThat(chain(5000, SECOND / 10, i -> "r" + i, i -> false).isLoop()).isFalse();
    }

    @Test
    void busyInputIsNoLoopAndARareOneHidesNone() {
        assertThat(chain(1000, SECOND / 10, i -> "r" + i % 2, i -> i % 2 == 0).isLoop())
                .isFalse();
        assertThat(chain(1000, SECOND / 50, i -> "r" + i % 2, i -> i % 50 == 0).isLoop())
                .isTrue();
    }
}
