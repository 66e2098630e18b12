package dev.reckon.internal.client;

import dev.reckon.internal.model.StoredObject;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The events of one watch request. */
public interface WatchStream {
    /**
     * One event.
     *
     * @param object null for a bookmark
     */
    record Event(@Nullable StoredObject object, boolean deleted, String version) {}

    /** Sends the request, and throws {@link ApiFailure} if it fails. */
    void connect();

    /**
     * Delivers the events in order, and then the end, once. A dedicated watch does that on the calling thread.
     *
     * @param end gets null if the server has closed the stream, and an {@link ApiFailure} for an error event
     */
    void follow(Consumer<Event> listener, Consumer<@Nullable Throwable> end);

    /** Ends it from any thread. */
    void cancel();
}
