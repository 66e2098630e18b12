package dev.reckon.internal.controller;

import static dev.reckon.internal.controller.States.child;
import static dev.reckon.internal.controller.States.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.internal.cache.Change;
import dev.reckon.internal.view.Cause;
import dev.reckon.internal.view.Loop;
import dev.reckon.internal.view.RequeueReason;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoopGuardTest {
    private static final RequeuePolicy.Plan UNPACED = new RequeuePolicy.Plan(null, Duration.ZERO, Duration.ZERO);
    private static final Trigger INPUT = Trigger.of(new Change(null, States.of("input", 1, "")));

    private final LoopGuard guard = new LoopGuard(States.of("primary", 1, "").key(), "us");
    private RequeuePolicy.Plan plan = UNPACED;
    private boolean probed;
    private int version;
    private long now;

    /** Returns how long the next change of the child has to wait. */
    private Duration pass(Object value, Trigger cause) {
        probed = guard.after(
                                List.of(write(child(++version, "other"), child(++version, value))),
                                List.of(cause),
                                plan,
                                now,
                                Instant.EPOCH)
                        .reason()
                == RequeueReason.PROBE;
        return Duration.ofNanos(guard.notBefore(new Change(child(1, "a"), child(2, "b")), now) - now);
    }

    @Test
    void fightDelaysOtherChangesByOneSecondOnly() {
        IntStream.range(0, 11).forEach(i -> pass("same", INPUT));

        assertThat(List.of(INPUT.change(), new Change(child(1, "a"), null)))
                .allMatch(change ->
                        guard.notBefore(change, now) == Duration.ofSeconds(1).toNanos());
    }

    @Test
    void pendingTimerRulesOutProbes() {
        plan = new RequeuePolicy.Plan(RequeueReason.TIMER, Duration.ofSeconds(2), Duration.ZERO);
        for (int i = 0; i < 40; i++) {
            pass(i, i % 2 == 0 ? INPUT : Trigger.of(Cause.Type.TIMER));
            assertThat(probed).isFalse();
        }

        assertThat(guard.loop()).isNull();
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

        for (int i = 20; !probed; i++) {
            pass(i, INPUT);
        }
        IntStream.range(0, 3).forEach(i -> pass("probe" + i, Trigger.of(Cause.Type.PROBE)));
        assertThat(guard.loop().type()).isEqualTo(Loop.Type.UNSTABLE);
    }
}
