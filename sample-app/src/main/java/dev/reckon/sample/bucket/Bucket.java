package dev.reckon.sample.bucket;

import com.google.gson.annotations.SerializedName;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.schema.Default;
import dev.reckon.schema.Description;
import dev.reckon.schema.PrinterColumn;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;

@Kind(group = "samples.reckon.dev", version = "v1")
@Description("A bucket in a storage service outside the cluster.")
public final class Bucket extends CustomResource<Bucket.Spec, Bucket.Status> {
    public enum DeletionPolicy {
        @SerializedName("Delete")
        DELETE,
        @SerializedName("Retain")
        RETAIN
    }

    public record Spec(
            @NotNull @Min(0) @PrinterColumn @Description("How much it may hold.")
            Integer quota,

            @Default("Delete") @Description("Whether the bucket goes with this resource.")
            DeletionPolicy deletionPolicy) {}

    public record Status(
            @PrinterColumn @Description("Its ID in the service.")
            String id) {}
}
