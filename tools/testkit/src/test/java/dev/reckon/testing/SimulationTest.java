package dev.reckon.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Drives the real pass over a cluster in memory, and looks for harm from the user's side.
 * {@code -Dsimulation.seeds=FIRST,LAST} tries other seeds, or one again.
 */
class SimulationTest {
    @Test
    void nothingIsLostWithoutItsOptionAndEveryDeletionEnds() {
        assertHarmless("401,570", seed -> new DeletionHistory(seed).run());
    }

    @Test
    void rollKeepsItsMajorityAndEndsOnceTheSpecIsGood() {
        assertHarmless("1,30", seed -> new RollHistory(seed).run());
    }

    private static void assertHarmless(String usualSeeds, LongConsumer history) {
        String[] seeds = System.getProperty("simulation.seeds", usualSeeds).split(",", -1);

        List<String> harms = LongStream.rangeClosed(Long.parseLong(seeds[0]), Long.parseLong(seeds[1]))
                .parallel()
                .mapToObj(seed -> catchThrowable(() -> history.accept(seed)))
                .filter(Objects::nonNull)
                .map(Throwable::toString)
                .sorted(Comparator.comparing(String::length))
                .toList();

        assertThat(harms.stream().limit(3))
                .as("The shortest of %d harms", harms.size())
                .isEmpty();
    }
}
