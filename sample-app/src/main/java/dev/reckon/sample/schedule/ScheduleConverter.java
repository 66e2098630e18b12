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
        Schedule schedule = new Schedule();
        schedule.spec(new Schedule.Spec(When.of(old.spec().cron()), old.spec().image(), null));
        return schedule;
    }

    @Override
    public ScheduleV1 fromHub(Schedule hub) {
        ScheduleV1 old = new ScheduleV1();
        old.spec(new ScheduleV1.Spec(hub.spec().when().cron(), hub.spec().image()));
        return old;
    }
}
