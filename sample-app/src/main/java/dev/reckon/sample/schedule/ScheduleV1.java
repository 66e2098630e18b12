package dev.reckon.sample.schedule;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.schema.Crd;
import dev.reckon.schema.Description;
import dev.reckon.schema.PrinterColumn;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;

@Crd(storage = true)
@Kind(group = "samples.reckon.dev", version = "v1", name = "Schedule")
@Description("An image that runs regularly, as the CronJob of the same name.")
public final class ScheduleV1 extends CustomResource<ScheduleV1.Spec, Void> {
    public record Spec(
            @NotNull
            @Pattern(regexp = "\\S+( \\S+){4}")
            @PrinterColumn
            @Description("The five fields of a crontab line.")
            String cron,

            @NotNull String image) {}
}
