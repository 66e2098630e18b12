package dev.reckon.internal.cluster;

import dev.reckon.ClusterException;

/** What a pass was working from has changed. This is routine: its remaining writes are dropped, and it runs again. */
public final class Superseded extends ClusterException {
    private static final long serialVersionUID = 1L;

    private final boolean certain;

    public Superseded(String message) {
        this(409, message, true);
    }

    Superseded(int code, String message, boolean certain) {
        super(code, message);
        this.certain = certain;
    }

    /** Returns false if the reconciler has written to an object that it never read, and that may never have existed. */
    public boolean isCertain() {
        return certain;
    }
}
