package dev.reckon.sample.page;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.schema.Description;
import dev.reckon.schema.PrinterColumn;
import jakarta.validation.constraints.NotNull;

@Kind(group = "samples.reckon.dev", version = "v1")
@Description("A web page, published as the ConfigMap <name>-html.")
public final class Page extends CustomResource<Page.Spec, Page.Status> {
    public record Spec(@NotNull @Description("The content.") String html) {}

    public record Status(@PrinterColumn int bytes) {}
}
