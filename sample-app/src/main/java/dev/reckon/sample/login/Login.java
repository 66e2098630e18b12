package dev.reckon.sample.login;

import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.schema.Default;
import dev.reckon.schema.Description;
import dev.reckon.schema.GoDuration;
import dev.reckon.schema.PrinterColumn;
import jakarta.validation.constraints.NotBlank;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

@Kind(group = "samples.reckon.dev", version = "v1")
@Description("A role that can log in to a PostgreSQL server, and a Secret with its password.")
public final class Login extends CustomResource<Login.Spec, Void> {
    public record Spec(
            @NotBlank
            @Description("A Secret with the server's host and port, and an administrator's user and password.")
            String server,

            @NotBlank @PrinterColumn @Description("The role's name.")
            String role,

            @Description("A role that it is a member of.") @Nullable
            String memberOf,

            @Description("The Secret with its user and password. It is NAME-login by default.") @Nullable
            String secretName,

            @Default("0") @Description("A new number gives a new password.")
            Long rotation,

            @GoDuration @Description("A new password follows each time that this has passed.") @Nullable
            Duration rotateEvery,

            @Default("false") @Description("Whether a role that exists, and that no Login has, may be taken over.")
            Boolean adopt) {}
}
