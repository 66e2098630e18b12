package dev.reckon.internal.reconcile.outside;

import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Stands in for a failure of code that makes a secret. Reckon has not seen that value, so it could not take it out of
 * the message.
 */
public final class Withheld extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private Withheld(Throwable failure) {
        super(
                Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                                .limit(5)
                                .map(each -> each.getClass().getName())
                                .collect(Collectors.joining(", caused by "))
                        + " was thrown while a secret was made. Its message may hold that secret, and is not shown. To show one, throw a TerminalException or a RetryAfter.");
        setStackTrace(failure.getStackTrace());
    }

    /** Reckon's own exceptions stay, and so do those whose words the reconciler has chosen for its users. */
    public static RuntimeException from(Exception failure) {
        if (failure instanceof InterruptedException) {
            Thread.currentThread().interrupt();
        }
        return failure instanceof RuntimeException own
                        && own.getClass().getName().startsWith("dev.reckon.")
                        && own.getCause() == null
                ? own
                : new Withheld(failure);
    }
}
