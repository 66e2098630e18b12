package dev.reckon;

/** A failure that no retry can cure. The resource reports {@code Ready=False} and waits for a change or the resync. */
public class TerminalException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Creates one with the message that the resource's condition will show. */
    public TerminalException(String message) {
        super(message);
    }

    /** Creates one with a message and a cause. */
    public TerminalException(String message, Throwable cause) {
        super(message, cause);
    }
}
