package dev.reckon.manifests.example;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.schema.Default;
import dev.reckon.schema.Description;
import dev.reckon.schema.PrinterColumn;
import dev.reckon.schema.Rule;
import io.kubernetes.client.custom.Quantity;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.time.Instant;

@Kind(group = "example.com", version = "v1", shortNames = "bk")
@Description("Regular copies of a volume.")
public final class Backup extends CustomResource<Backup.Spec, Backup.Status> {
    @Rule(value = "self.keepDaily <= self.keep", message = "keepDaily exceeds keep")
    public record Spec(
            @NotNull @Rule("self == oldSelf") @PrinterColumn String claim,

            @Default("1Gi") @Description("The room for all copies.")
            Quantity size,

            @Default("7") @Min(1) int keep,
            @Default("1") int keepDaily) {}

    public record Status(@PrinterColumn("Last") Instant lastCopy) {}
}
