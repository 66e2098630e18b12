package dev.reckon.sample.schedule;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.schema.Default;
import dev.reckon.schema.Description;
import dev.reckon.schema.PrinterColumn;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import org.jspecify.annotations.Nullable;

@Kind(group = "samples.reckon.dev", version = "v2")
@Description("An image that runs regularly, as the CronJob of the same name.")
public final class Schedule extends CustomResource<Schedule.Spec, Void> {
    public record Spec(
            @Default("{}") When when,
            @NotNull @PrinterColumn String image,
            @Description("Such as Europe/Oslo.") @Nullable String timeZone) {}

    public record When(
            @Default("*") @Pattern(regexp = "\\S+") String minute,
            @Default("*") @Pattern(regexp = "\\S+") String hour,
            @Default("*") @Pattern(regexp = "\\S+") String dayOfMonth,
            @Default("*") @Pattern(regexp = "\\S+") String month,
            @Default("*") @Pattern(regexp = "\\S+") String dayOfWeek) {

        /** Takes any text, since one stored object that cannot be converted would keep all from being listed. */
        static When of(String cron) {
            String[] fields = (cron + " ? ? ? ?").split(" ", -1);
            return new When(fields[0], fields[1], fields[2], fields[3], fields[4]);
        }

        String cron() {
            return String.join(" ", minute, hour, dayOfMonth, month, dayOfWeek);
        }
    }
}
