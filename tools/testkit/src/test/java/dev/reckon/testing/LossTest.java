package dev.reckon.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Drives the real pass with small generated operators, and looks for harm from the user's side. {@link History} has
 * what people do and what must hold. {@code -Dloss.seeds=FIRST,LAST} tries other seeds, or one again.
 */
class LossTest {
    @Test
    void nothingIsLostWithoutItsOptionAndEveryDeletionEnds() {
        String[] seeds = System.getProperty("loss.seeds", "1,200").split(",", -1);

        List<String> harms = LongStream.rangeClosed(Long.parseLong(seeds[0]), Long.parseLong(seeds[1]))
                .parallel()
                .mapToObj(seed -> catchThrowable(new History(seed)::run))
                .filter(Objects::nonNull)
                .map(Throwable::toString)
                .sorted(Comparator.comparing(String::length))
                .toList();

        assertThat(harms.stream().limit(3))
                .as("The shortest of %d harms", harms.size())
                .isEmpty();
    }
}
