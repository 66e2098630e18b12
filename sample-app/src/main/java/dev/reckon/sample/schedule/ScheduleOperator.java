package dev.reckon.sample.schedule;

import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import io.kubernetes.client.openapi.models.V1Container;
import io.kubernetes.client.openapi.models.V1CronJob;
import io.kubernetes.client.openapi.models.V1CronJobSpec;
import io.kubernetes.client.openapi.models.V1JobSpec;
import io.kubernetes.client.openapi.models.V1JobTemplateSpec;
import io.kubernetes.client.openapi.models.V1PodSpec;
import io.kubernetes.client.openapi.models.V1PodTemplateSpec;
import org.springframework.context.annotation.Profile;

@Profile("webhooks")
@Operator(owns = V1CronJob.class, plannable = true)
class ScheduleOperator implements Reconciler<Schedule> {
    @Override
    public void reconcile(Schedule schedule, Pass pass) {
        Schedule.Spec spec = schedule.spec();
        V1PodSpec pod = new V1PodSpec()
                .restartPolicy("Never")
                .addContainersItem(new V1Container().name("main").image(spec.image()));
        V1JobTemplateSpec job =
                new V1JobTemplateSpec().spec(new V1JobSpec().template(new V1PodTemplateSpec().spec(pod)));
        pass.apply(
                schedule.name(),
                new V1CronJob()
                        .spec(new V1CronJobSpec()
                                .schedule(spec.when().cron())
                                .timeZone(spec.timeZone())
                                .jobTemplate(job)));
        pass.prune();
    }
}
