package dev.reckon.sample.page;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import jakarta.validation.constraints.NotNull;

@Kind(group = "samples.reckon.dev", version = "v1")
public final class Page extends CustomResource<Page.Spec, Page.Status> {
    public record Spec(@NotNull String html) {}

    public record Status(int bytes) {}
}
