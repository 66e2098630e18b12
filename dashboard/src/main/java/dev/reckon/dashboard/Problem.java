package dev.reckon.dashboard;

import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** A request that cannot be served. Its message is for the client, and gives the cause and the cure. */
final class Problem extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final HttpStatus status;
    private final @Nullable String parameter;

    Problem(HttpStatus status, String detail) {
        this(status, detail, null);
    }

    private Problem(HttpStatus status, String detail, @Nullable String parameter) {
        super(detail, null, false, false);
        this.status = status;
        this.parameter = parameter;
    }

    static Problem badParameter(String name, String fault) {
        return new Problem(HttpStatus.BAD_REQUEST, "The parameter \"" + name + "\" " + fault + ".", name);
    }

    Body body() {
        return new Body(status.getReasonPhrase(), status.value(), String.valueOf(getMessage()), parameter);
    }

    /** Problem details as in RFC 9457. */
    record Body(
            String title,
            int status,
            String detail,
            @Nullable String parameter) {}
}
