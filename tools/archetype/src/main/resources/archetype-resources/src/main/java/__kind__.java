package ${package};

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.schema.Default;
import dev.reckon.schema.Description;
import dev.reckon.schema.PrinterColumn;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;

@Kind(group = "${apiGroup}", version = "v1")
@Description("An example to replace with your own kind.")
public final class ${kind} extends CustomResource<${kind}.Spec, ${kind}.Status> {
    public record Spec(
            @NotNull @Description("What it is called.") String title,
            @Default("1") @Min(0) @Description("How much it holds. With 0, it has no ConfigMap.") int size) {}

    public record Status(@PrinterColumn int size) {}
}
