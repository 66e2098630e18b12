package dev.reckon.internal.remote;

import dev.reckon.ClusterException;
import dev.reckon.Remote;
import org.jspecify.annotations.Nullable;

/**
 * How a connection stands.
 *
 * @param cause empty while it is connected
 * @param uid that of the cluster's {@code kube-system} when it last answered; empty if it never has
 * @param session null unless it is connected
 */
record Standing(
        Remote.State state,
        String cause,
        String uid,
        @Nullable Session session) {
    static final Standing CONNECTING = new Standing(Remote.State.CONNECTING, "It has not answered yet.", "", null);

    static Standing invalid(String cause) {
        return new Standing(Remote.State.INVALID, cause, "", null);
    }

    /** Returns this after a request has failed. */
    Standing after(ClusterException failure, String text) {
        Remote.State worse = switch (failure.code()) {
            case 401 -> Remote.State.UNAUTHORIZED;
            case 403 -> Remote.State.FORBIDDEN;
            default -> Remote.State.UNREACHABLE;
        };
        return new Standing(worse, text, uid, null);
    }
}
