package dev.reckon;

/** A request that the API server refused or did not answer. Reckon retries the pass that it came from. */
public class ClusterException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int code;

    /** Creates one with an HTTP status code, or 0 if there was no answer. */
    public ClusterException(int code, String message) {
        super(message);
        this.code = code;
    }

    /** Returns the HTTP status code, or 0 if there was no answer. */
    public final int code() {
        return code;
    }
}
