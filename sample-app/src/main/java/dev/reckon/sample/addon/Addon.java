package dev.reckon.sample.addon;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Remote;
import dev.reckon.schema.Default;
import dev.reckon.schema.Description;
import java.util.List;

@Kind(group = "samples.reckon.dev", version = "v1")
@Description("Objects of any kinds that some other clusters are to have.")
public final class Addon extends CustomResource<Addon.Spec, Addon.Status> {
    public record Spec(
            @Default("[]")
            @Description("The Secrets in this namespace that have the clusters' kubeconfigs under the key value.")
            List<String> clusters,

            @Default("") @Description("The objects, as YAML.")
            String manifests) {}

    public record Status(List<ClusterState> clusters) {}

    public record ClusterState(String name, Remote.State state) {}
}
