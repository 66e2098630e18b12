package dev.reckon.internal.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.internal.cache.Change;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.view.RequeueReason;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoopBudgetTest {
    private static final long MILLI = 1_000_000;
    private static final ObjectKey PRIMARY = States.of("primary", 1, "").key();
    private static final Change INPUT = new Change(null, States.of("input", 1, ""));
    private static final Change CHILD = new Change(States.child(1, "a"), States.child(2, "b"));

    private final LoopBudget budget = new LoopBudget(PRIMARY, "us", new OwnWrites());
    private RequeuePolicy.Plan asked = new RequeuePolicy.Plan(null, Duration.ZERO, Duration.ZERO);
    private RequeuePolicy.Plan next = asked;
    private int version;
    private int ready;
    private long now;

    private void pass(@Nullable Object value, Trigger cause) {
        List<WriteResult> writes = value == null
                ? List.of()
                : List.of(States.write(States.child(++version, "other"), States.child(++version, value)));
        next = budget.after(writes, List.of(cause), ready, asked, now, Instant.EPOCH);
    }

    /** Lets a change come after some time, and runs its pass when it is due. Returns how long that had to wait. */
    private long react(long millis, Change change, OwnWrites.@Nullable Author author, Object value) {
        now += millis * MILLI;
        long waited = budget.admit(change, author, now) - now;
        now += waited;
        pass(value, Trigger.of(change));
        return waited / MILLI;
    }

    @Test
    void fifthWriteOfOneValueIsAFightAndTheHoldDoubles() {
        assertThat(IntStream.range(0, 12).mapToObj(i -> react(0, CHILD, null, "same") / 1000))
                .containsExactly(0L, 0L, 0L, 0L, 0L, 1L, 2L, 4L, 8L, 16L, 30L, 30L);
        assertThat(budget.loop().type() + " " + budget.loop().field()).isEqualTo("FIGHT data.key");
        assertThat(budget.admit(INPUT, null, now) - now).isEqualTo(1000 * MILLI);
        assertThat(budget.isOver(now + 39_000 * MILLI)).isFalse();
        assertThat(budget.isOver(now + 41_000 * MILLI)).isTrue();
    }

    @Test
    void fightWithAnotherPrimaryNamesIt() {
        ObjectKey other = States.of("other", 1, "").key();
        IntStream.range(0, 6).forEach(i -> react(1, CHILD, new OwnWrites.Author(other, 0), "same"));

        assertThat(budget.loop().rival()).isEqualTo(other.toString());
    }

    @Test
    void newValuesAreALoopAtOnceIfProbesWriteThemToo() {
        IntStream.range(0, 20).forEach(i -> {
            react(1, CHILD, null, i);
            if (next.reason() == RequeueReason.PROBE) {
                pass(null, Trigger.of(Trigger.Type.PROBE));
            }
        });
        assertThat(budget.loop()).isNull();

        IntStream.range(0, 3).forEach(i -> pass("probe" + i, Trigger.of(Trigger.Type.PROBE)));
        assertThat(budget.loop().message()).contains("a new value on every pass");
    }

    @Test
    void pendingTimerRulesOutProbes() {
        asked = new RequeuePolicy.Plan(RequeueReason.TIMER, Duration.ofSeconds(2), Duration.ZERO);
        for (int i = 0; i < 100; i++) {
            pass(i, i % 2 == 0 ? Trigger.of(INPUT) : Trigger.of(Trigger.Type.TIMER));
            assertThat(next).isEqualTo(asked);
        }
        assertThat(budget.loop()).isNull();
    }

    @Test
    void fieldThatATimerSetsAndAnEventResetsIsNoFight() {
        for (int i = 0; i < 10; i++) {
            pass("busy", Trigger.of(Trigger.Type.TIMER));
            assertThat(react(5000, CHILD, null, "idle")).isZero();
        }
    }

    @Test
    void workThatMakesChildrenReadyNeverRunsOut() {
        for (ready = 0; ready < 2000; ready++) {
            assertThat(react(1, CHILD, null, ready)).isZero();
        }
    }

    @Test
    void cursorGetsManyStepsAndThenAWriteASecond() {
        asked = new RequeuePolicy.Plan(RequeueReason.TIMER, Duration.ZERO, Duration.ZERO);
        int steps = 0;
        while (next.hold().isZero() && steps < 2000) {
            pass(steps++, Trigger.of(Trigger.Type.TIMER));
        }
        assertThat(steps).isBetween(990, 1010);
    }

    @Test
    void changesThatStopWheneverWeWaitAreALoop() {
        IntStream.range(0, 205).forEach(i -> react(20, INPUT, null, i));

        assertThat(budget.loop().message()).contains("own writes");
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 100, 450, 900})
    void inputThatGoesOnChangingIsNone(int periodMillis) {
        long wroteAt = 0;
        for (int i = 0; i < 2000; i++) {
            now += periodMillis * MILLI;
            if (budget.admit(INPUT, null, now) == now) {
                pass(i, Trigger.of(INPUT));
                wroteAt = now;
            }
            assertThat(now - wroteAt).isLessThanOrEqualTo(500 * MILLI);
            assertThat(budget.loop()).isNull();
        }
    }

    @Test
    void followerOfABusyResourceIsNoLoop() {
        OwnWrites.Author busy = new OwnWrites.Author(States.of("busy", 1, "").key(), 0);
        for (int i = 0; i < 2000; i++) {
            assertThat(react(1, INPUT, busy, i)).isZero();
        }
    }
}
