package dev.reckon.sample.database;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.schema.Description;
import dev.reckon.schema.PrinterColumn;
import dev.reckon.schema.Rule;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Kind(group = "samples.reckon.dev", version = "v1", shortNames = "db")
@Description("A PostgreSQL server with its own volume and a generated password.")
public final class Database extends CustomResource<Database.Spec, Void> {
    public record Spec(
            @NotNull
            @PrinterColumn
            @Rule(value = "self == oldSelf", message = "storage cannot be changed")
            @Description("The size of the volume, such as 10Gi. It cannot be changed.")
            String storage,

            @NotNull @Description("The CPU to request, such as 500m.")
            String cpu,

            @NotNull @Description("The memory to request, such as 1Gi.")
            String memory,

            @Min(0)
            @Description("How many Pods to run. Leave it out to let something else scale the StatefulSet.")
            @Nullable
            Integer replicas,

            @Description("Settings, published as the ConfigMap <name>-config.") @Nullable
            Map<String, String> config) {}
}
