package dev.reckon.internal.cluster;

import dev.reckon.ClusterException;

/** What a pass was working from has changed. This is routine: its remaining writes are dropped, and it runs again. */
public final class Superseded extends ClusterException {
    private static final long serialVersionUID = 1L;

    public Superseded(String message) {
        this(409, message);
    }

    Superseded(int code, String message) {
        super(code, message);
    }
}
