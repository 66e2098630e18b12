package dev.reckon.internal.coordination;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.internal.support.Clocks;
import java.time.Clock;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class LeadershipTest {
    private final AtomicLong now = new AtomicLong();
    private final Leadership leadership = new Leadership(new Clocks(Clock.systemUTC(), now::get));

    @Test
    void termLapsesByTheClockAloneAndALateRenewalBeginsANewOne() {
        leadership.holdUntil(10);
        now.set(9);
        leadership.holdUntil(19);
        assertThat(leadership.term()).isEqualTo(1);

        now.set(19);
        assertThat(leadership.term()).isZero();
        leadership.holdUntil(29);
        assertThat(leadership.current()).isEqualTo(new Leadership.Term(2, 19, 29));
    }
}
