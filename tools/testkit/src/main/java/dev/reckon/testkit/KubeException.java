package dev.reckon.testkit;

import java.util.stream.Collectors;

/** The API server refused a request of {@link Kube}. */
public final class KubeException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    KubeException(String method, String path, int status, Json reply) {
        super(method + " " + path + " was answered with " + status + ": " + cause(path, status, reply));
        this.status = status;
    }

    /** The HTTP status, such as 404 or 422. */
    public int status() {
        return status;
    }

    private static String cause(String path, int status, Json reply) {
        // The server quotes what it cannot parse or accept.
        if (path.contains("/secrets") && status != 403 && status != 404 && status != 409) {
            return reply.text("reason")
                    + reply.list("details.causes").stream()
                            .map(cause -> ", " + cause.text("field") + " " + cause.text("reason"))
                            .collect(Collectors.joining())
                    + " (the message is withheld, as it may quote the Secret)";
        }
        return reply.has("message") ? reply.text("message") : reply.text("");
    }
}
