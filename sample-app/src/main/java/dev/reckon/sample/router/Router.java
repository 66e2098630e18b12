package dev.reckon.sample.router;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.schema.Description;
import dev.reckon.schema.PrinterColumn;
import jakarta.validation.constraints.NotNull;

@Kind(group = "samples.reckon.dev", version = "v1")
@Description("Serves the Routes that name it, as the ConfigMap <name>-routes.")
public final class Router extends CustomResource<Router.Spec, Void> {
    public record Spec(
            @NotNull @PrinterColumn("Class") @Description("Which controller runs it.")
            String className) {}
}
