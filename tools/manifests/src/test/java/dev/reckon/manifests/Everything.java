package dev.reckon.manifests;

import com.google.gson.JsonObject;
import com.google.gson.annotations.SerializedName;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.schema.Default;
import dev.reckon.schema.Description;
import dev.reckon.schema.ListKeys;
import dev.reckon.schema.Rule;
import io.kubernetes.client.custom.IntOrString;
import io.kubernetes.client.custom.Quantity;
import io.kubernetes.client.openapi.models.V1PodTemplateSpec;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.Email;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** A field for each thing that the generator can express. */
@Kind(group = "example.com", version = "v1")
@Rule(value = "self.metadata.name != 'forbidden'", message = "that name is taken")
final class Everything extends CustomResource<Everything.Spec, Everything.Status> {
    @SuppressWarnings("ArrayRecordComponent")
    record Spec(
            @Min(1) @Max(9) Integer count,
            @Min(5) Short little,

            @Positive @DecimalMax(value = "1.5", inclusive = false)
            Double ratio,

            Long big,
            Boolean y,
            @Size(min = 2, max = 3) String code,

            @Pattern(regexp = "a+|b\\+", flags = Pattern.Flag.CASE_INSENSITIVE)
            String word,

            @SerializedName("default") String fallback,
            @Default("fast") Mode mode,
            @Default("010") String octal,
            @Default("{}") Retry retry,
            Quantity memory,
            @Default("25%") IntOrString surge,
            Duration timeout,
            Instant since,
            LocalDate day,
            UUID id,
            byte[] blob,
            int[] numbers,
            @Size(max = 2) List<@Pattern(regexp = "[a-z]+") String> names,
            Set<Mode> modes,
            @Size(max = 2) Map<String, @Min(1) Integer> weights,
            Map<Mode, List<String>> byMode,
            Map<String, Quantity> limits,
            Map<String, Object> values,
            List<Object> anything,
            JsonObject raw,
            @ListKeys("name") List<Port> ports,

            @Description("The field's own.") @Rule("self.max < 100")
            Range range,

            Range other,
            Pair<Mode> pair,
            Contact contact,
            Derived derived,
            V1PodTemplateSpec template) {}

    record Status(@NotNull String phase) {}

    enum Mode {
        @SerializedName("fast")
        FAST,
        ON
    }

    record Retry(@NotNull @Default("3") Integer attempts) {}

    record Port(@NotNull String name, int number) {}

    @Description("The type's own.")
    @Rule(value = "self.min <= self.max", message = "min exceeds max")
    record Range(@NotNull Integer min, @NotNull Integer max) {}

    record Pair<T>(T first, T second) {}

    record Contact(
            @NotBlank String name,
            @Email String email,
            @NotEmpty List<String> phones) {}

    static class Base {
        static final String CONSTANT = "";
        String inherited;
    }

    static final class Derived extends Base {
        String own;
        transient Thread scratch;
    }
}
