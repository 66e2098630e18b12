package dev.reckon.sample.pool;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.schema.Description;
import dev.reckon.schema.PrinterColumn;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;

@Kind(group = "samples.reckon.dev", version = "v1", shortNames = "wp")
@Description("A number of Pods that run one image.")
public final class WorkerPool extends CustomResource<WorkerPool.Spec, WorkerPool.Status> {
    public record Spec(
            @NotNull @Min(0) @Max(500) @PrinterColumn("Desired") @Description("How many Pods to keep.")
            Integer replicas,

            @NotNull @PrinterColumn(wide = true) @Description("The image of new Pods. Existing ones keep theirs.")
            String image) {}

    public record Status(
            @PrinterColumn("Current") @Description("How many Pods exist and are not terminating.")
            int replicas) {}
}
