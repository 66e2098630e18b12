package dev.reckon.internal.controller;

import static dev.reckon.internal.controller.States.child;
import static dev.reckon.internal.controller.States.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.internal.cache.Change;
import dev.reckon.internal.view.Cause;
import dev.reckon.internal.view.Loop;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoopGuardTest {
    private static final Trigger INPUT = Trigger.of(new Change(null, States.of("input", 1, "")));

    private final LoopGuard guard = new LoopGuard("us");
    private int version;
    private long now;

    private Duration pass(Object value, Trigger cause) {
        return guard.after(
                List.of(write(child(++version, "other"), child(++version, value))), List.of(cause), now, Instant.EPOCH);
    }

    @Test
    void fifthWriteOfOneValueIsAFightAndTheHoldDoubles() {
        assertThat(IntStream.range(0, 11).mapToObj(i -> pass("same", INPUT).toSeconds()))
                .containsExactly(0L, 0L, 0L, 0L, 1L, 2L, 4L, 8L, 16L, 30L, 30L);
        assertThat(guard.loop().type()).isEqualTo(Loop.Type.FIGHT);
        assertThat(guard.loop().field()).isEqualTo("data.key");
    }

    @Test
    void writesThatAreFarApartAreNoFight() {
        for (int i = 0; i < 10; i++) {
            now += Duration.ofSeconds(11).toNanos();
            pass("same", INPUT);
        }

        assertThat(guard.loop()).isNull();
    }

    @Test
    void newValuesAreALoopOnlyIfProbesWriteThemToo() {
        IntStream.range(0, 20).forEach(i -> pass(i, INPUT));
        assertThat(guard.loop()).isNull();

        for (int i = 20; !guard.wantsProbe(); i++) {
            pass(i, INPUT);
        }
        IntStream.range(0, 3).forEach(i -> pass("probe" + i, Trigger.of(Cause.Type.PROBE)));
        assertThat(guard.loop().type()).isEqualTo(Loop.Type.UNSTABLE);
    }
}
