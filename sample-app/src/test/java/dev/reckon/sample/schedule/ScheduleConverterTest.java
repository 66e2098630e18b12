package dev.reckon.sample.schedule;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reckon.testing.RoundTrips;
import org.junit.jupiter.api.Test;

class ScheduleConverterTest {
    static final class ForgetsTheMonth extends ScheduleConverter {
        @Override
        public ScheduleV1 fromHub(Schedule schedule) {
            Schedule.When when = schedule.spec().when();
            schedule.spec(new Schedule.Spec(
                    new Schedule.When(when.minute(), when.hour(), when.dayOfMonth(), "*", when.dayOfWeek()),
                    schedule.spec().image(),
                    null));
            return super.fromHub(schedule);
        }
    }

    @Test
    void losesOnlyWhatTheOldVersionCannotHold() {
        RoundTrips.check(new ScheduleConverter(), "spec.timeZone");

        assertThatThrownBy(() -> RoundTrips.check(new ScheduleConverter()))
                .hasMessageContaining("changes [spec.timeZone]");
    }

    @Test
    void lossyConverterIsCaughtWithASmallObject() {
        assertThatThrownBy(() -> RoundTrips.check(new ForgetsTheMonth(), "spec.timeZone"))
                .hasMessageContainingAll("seed 1", "v1 object through v2 changes [spec.cron]", "{\"spec\":{\"cron\":")
                .message()
                .doesNotContain("status");
    }
}
