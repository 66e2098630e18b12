package dev.reckon.sample.etcd;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.schema.Default;
import dev.reckon.schema.Description;
import dev.reckon.schema.PrinterColumn;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Kind(group = "samples.reckon.dev", version = "v1")
@Description("An etcd cluster, which keeps a majority up while it is changed.")
public final class EtcdCluster extends CustomResource<EtcdCluster.Spec, EtcdCluster.Status> {
    public record Spec(
            @Default("3") @Min(1) @Max(9) @PrinterColumn @Description("How many members it has.")
            Integer members,

            @NotNull @Description("The tag of the image, such as v3.5.21. Its minor number cannot go down.")
            String version,

            @NotNull @Description("The size of each member's volume, such as 1Gi.")
            String storage,

            @Description("Further flags of etcd, by their names without dashes in front.") @Nullable
            Map<String, String> flags) {}

    public record Status(
            @PrinterColumn @Description("The member that leads.") @Nullable
            String leader,

            @PrinterColumn @Description("The version that all members run.") @Nullable
            String version) {}

    String member(int ordinal) {
        return name() + "-" + ordinal;
    }
}
