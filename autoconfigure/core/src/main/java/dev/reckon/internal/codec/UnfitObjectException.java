package dev.reckon.internal.codec;

import dev.reckon.TerminalException;

/** An object and a Java class do not fit each other. The message names the field, and never its value. */
public final class UnfitObjectException extends TerminalException {
    private static final long serialVersionUID = 1L;

    UnfitObjectException(String message) {
        super(message);
    }
}
