package dev.reckon.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import java.time.Instant;
import java.util.Locale;
import org.springframework.http.HttpStatus;
import org.springframework.web.servlet.function.ServerResponse;

/** Writes replies as bytes, past the application's message converters and view resolvers. */
final class Replies {
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
    private static final Gson GSON = new GsonBuilder()
            .serializeNulls()
            // Without it, enums that are map keys bypass their adapter.
            .enableComplexMapKeySerialization()
            .registerTypeHierarchyAdapter(
                    Enum.class, (JsonSerializer<Enum<?>>) (value, type, context) -> new JsonPrimitive(wireName(value)))
            .registerTypeAdapter(Instant.class, (JsonSerializer<Instant>)
                    (value, type, context) -> new JsonPrimitive(value.toString()))
            .create();

    private Replies() {}

    /** Returns how JSON, query parameters and style sheets spell a constant. */
    static String wireName(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    static ServerResponse json(Object value) {
        return text(200, "application/json", GSON.toJson(value));
    }

    static ServerResponse problem(Problem problem) {
        return text(problem.body().status(), "application/problem+json", GSON.toJson(problem.body()));
    }

    static ServerResponse allowOnly(String methods) {
        Problem problem = new Problem(HttpStatus.METHOD_NOT_ALLOWED, "This address takes only " + methods + ".");
        return bytes(
                ServerResponse.status(problem.body().status()).header("Allow", methods),
                "application/problem+json",
                GSON.toJson(problem.body()).getBytes(UTF_8));
    }

    static ServerResponse html(int status, String html) {
        return text(status, "text/html;charset=UTF-8", html);
    }

    private static ServerResponse text(int status, String type, String body) {
        return bytes(ServerResponse.status(status).header("Cache-Control", "no-store"), type, body.getBytes(UTF_8));
    }

    static ServerResponse bytes(ServerResponse.BodyBuilder reply, String type, byte[] body) {
        return reply.header("Content-Security-Policy", POLICY)
                .header("X-Content-Type-Options", "nosniff")
                .header("Referrer-Policy", "same-origin")
                .build((request, response) -> {
                    response.setContentType(type);
                    response.setContentLength(body.length);
                    response.getOutputStream().write(body);
                    return null;
                });
    }
}
