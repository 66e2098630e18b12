package dev.reckon.sample.schedule;

import dev.reckon.sample.schedule.Schedule.When;
import dev.reckon.webhook.Converter;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

@Component
@Profile("webhooks")
class ScheduleConverter implements Converter<ScheduleV1, Schedule> {
    @Override
    public Schedule toHub(ScheduleV1 old) {
        String[] cron = (old.spec().cron() + " ? ? ? ?").split(" ", -1);
        Schedule schedule = new Schedule();
        schedule.spec(new Schedule.Spec(
                new When(cron[0], cron[1], cron[2], cron[3], cron[4]),
                old.spec().image(),
                null));
        return schedule;
    }

    @Override
    public ScheduleV1 fromHub(Schedule schedule) {
        ScheduleV1 old = new ScheduleV1();
        old.spec(new ScheduleV1.Spec(
                schedule.spec().when().cron(), schedule.spec().image()));
        return old;
    }
}
