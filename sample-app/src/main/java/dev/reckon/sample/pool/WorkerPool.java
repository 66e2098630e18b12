package dev.reckon.sample.pool;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;

@Kind(group = "samples.reckon.dev", version = "v1")
public final class WorkerPool extends CustomResource<WorkerPool.Spec, WorkerPool.Status> {
    public record Spec(
            @NotNull @Min(0) @Max(500) Integer replicas,
            @NotNull String image) {}

    public record Status(int replicas) {}
}
