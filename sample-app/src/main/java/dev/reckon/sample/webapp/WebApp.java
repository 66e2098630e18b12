package dev.reckon.sample.webapp;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.schema.Default;
import dev.reckon.schema.Description;
import dev.reckon.schema.Partial;
import dev.reckon.schema.PrinterColumn;
import dev.reckon.schema.Scale;
import io.kubernetes.client.openapi.models.V1PodTemplateSpec;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import org.jspecify.annotations.Nullable;

@Kind(group = "samples.reckon.dev", version = "v1")
@Description("A web application, whose every version runs a migration before it rolls out.")
@Scale(selector = "status.selector")
public final class WebApp extends CustomResource<WebApp.Spec, WebApp.Status> {
    public record Spec(
            @NotNull @Description("The image, without its tag.")
            String image,

            @NotNull @PrinterColumn @Description("The image's tag.")
            String version,

            @Default("1") @Min(0) int replicas,

            @NotNull @Description("The Secret that holds its settings.")
            String secret,

            @Default("false") @Description("Whether to make a ServiceMonitor, if the cluster has that kind.")
            boolean monitoring,

            @Partial @Description("Merged over the Pod template. The container is named app.") @Nullable
            V1PodTemplateSpec template) {}

    public record Status(@PrinterColumn int replicas, int readyReplicas, String selector) {}
}
