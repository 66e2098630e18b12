package dev.reckon;

/** A request that the API server refused or did not answer. Reckon retries the pass that it came from. */
public class ClusterException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int code;
    private final boolean mayHaveLanded;

    /** Creates one with an HTTP status code, or 0 if there was no answer. */
    public ClusterException(int code, String message) {
        this(code, message, code == 0 || code >= 500);
    }

    /** Creates one that says whether its write may have been stored. */
    protected ClusterException(int code, String message, boolean mayHaveLanded) {
        super(message);
        this.code = code;
        this.mayHaveLanded = mayHaveLanded;
    }

    /** Returns whether a write may have been stored, or may yet be. If not, it was never sent, or was refused. */
    public boolean mayHaveLanded() {
        return mayHaveLanded;
    }

    /** Returns the HTTP status code, or 0 if there was no answer. */
    public final int code() {
        return code;
    }
}
