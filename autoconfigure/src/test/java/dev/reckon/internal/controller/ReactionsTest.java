package dev.reckon.internal.controller;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReactionsTest {
    private static final long MILLI = 1_000_000;

    private final Reactions reactions = new Reactions();

    @Test
    void changesThatStopInEachPauseAreALoop() {
        long now = 0;
        while (!reactions.isLoop() && now < 60_000 * MILLI) {
            now += 20 * MILLI;
            now += reactions.delays(now) ? Reactions.PAUSE : 0;
            reactions.after(true, now);
        }

        assertThat(now).isLessThan(10_000 * MILLI);
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 100, 450, 900})
    void inputThatGoesOnChangingIsNone(int periodMillis) {
        long wroteAt = 0;
        for (long now = 0; now < 60_000 * MILLI; now += periodMillis * MILLI) {
            if (!reactions.delays(now)) {
                reactions.after(true, now);
                wroteAt = now;
            }
            assertThat(now - wroteAt).isLessThanOrEqualTo(500 * MILLI);
            assertThat(reactions.isLoop()).isFalse();
        }
    }
}
