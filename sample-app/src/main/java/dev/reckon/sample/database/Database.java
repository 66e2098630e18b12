package dev.reckon.sample.database;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Kind(group = "samples.reckon.dev", version = "v1")
public final class Database extends CustomResource<Database.Spec, Void> {
    public record Spec(
            @NotNull String storage,
            @NotNull String cpu,
            @NotNull String memory,
            @Min(0) @Nullable Integer replicas,
            @Nullable Map<String, String> config) {}
}
