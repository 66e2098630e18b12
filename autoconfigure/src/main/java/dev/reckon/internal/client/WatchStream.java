package dev.reckon.internal.client;

import dev.reckon.internal.model.StoredObject;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The events of one watch request. */
public interface WatchStream extends AutoCloseable {
    /**
     * One event.
     *
     * @param object null for a bookmark
     */
    record Event(@Nullable StoredObject object, boolean deleted, String version) {}

    /** Sends the request, and throws {@link ApiFailure} if it fails. */
    void connect();

    /**
     * Blocks for the next event. Returns null at the end of the stream, and throws {@link ApiFailure} for an error
     * event.
     */
    @Nullable
    Event next() throws IOException;

    /** Ends a blocked {@link #connect} or {@link #next} from another thread. */
    void cancel();

    @Override
    void close();
}
