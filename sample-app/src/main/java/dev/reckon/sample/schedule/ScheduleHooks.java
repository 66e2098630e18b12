package dev.reckon.sample.schedule;

import dev.reckon.webhook.Admission;
import dev.reckon.webhook.Defaulter;
import dev.reckon.webhook.Validator;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

@Component
@Profile("webhooks")
class ScheduleHooks implements Defaulter<Schedule>, Validator<Schedule> {
    @Override
    public void applyDefaults(Schedule schedule, Admission<Schedule> admission) {
        Schedule.Spec spec = schedule.spec();
        if (spec.image() != null && !spec.image().matches(".*:[^/]*")) {
            schedule.spec(new Schedule.Spec(spec.when(), spec.image() + ":latest", spec.timeZone()));
        }
    }

    @Override
    public void validate(Schedule schedule, Admission<Schedule> admission) {
        Schedule.When when = schedule.spec().when();
        for (CronField field : CronField.values()) {
            if (!field.accepts(field.in(when))) {
                admission.refuse(field.path(), field.expected());
            }
        }
        if (when.minute().matches("([*?]|0-59)(/1)?")) {
            admission.warn("spec.when.minute: this runs every minute");
        }
    }
}
