package dev.reckon.internal.cache;

import dev.reckon.internal.client.ApiFailure;
import java.io.InterruptedIOException;
import org.jspecify.annotations.Nullable;

/** Hears of watches as they start and end. A resource is named as RBAC names it. */
public interface WatchListener {
    WatchListener NONE = new WatchListener() {};

    /** Why a watch had to be opened again. */
    enum End {
        CLOSED,
        EXPIRED,
        SILENT,
        ERROR;

        /** With no failure, the server closed it. */
        static End of(@Nullable Throwable failure) {
            if (failure == null) {
                return CLOSED;
            } else if (failure instanceof ApiFailure api && api.is(ApiFailure.Meaning.EXPIRED)) {
                return EXPIRED;
            }
            return failure instanceof InterruptedIOException ? SILENT : ERROR;
        }
    }

    default void watchStarted(String resource) {}

    default void watchEnded(String resource, End reason) {}
}
