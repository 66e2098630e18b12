package dev.reckon.internal.client;

import com.google.gson.JsonParseException;
import dev.reckon.Ref;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.model.StoredObject;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Carries requests to one API server. */
public interface ApiTransport {
    /** All objects of a scope at one version. */
    record Listing(List<StoredObject> items, String version) {}

    /**
     * Returns the reply's body.
     *
     * @throws ApiFailure for any other outcome than success
     */
    Span send(Call call);

    /**
     * Lists consistently: no older than any write that has been answered.
     *
     * @param keep gets each item as it arrives, and returns what is to be held of it, if anything
     */
    Listing list(Resource resource, Scope scope, Function<StoredObject, @Nullable StoredObject> keep);

    default Listing list(Resource resource, Scope scope) {
        return list(resource, scope, item -> item);
    }

    /**
     * Prepares a watch, which {@link WatchStream#connect} sends.
     *
     * @param dedicated whether it may keep a thread. At most {@link #dedicatedWatches} may.
     */
    WatchStream watch(Resource resource, Scope scope, String version, boolean dedicated);

    /**
     * Returns whether the server can show that no object of a name has been created, changed or deleted since a
     * version. It takes a second, and is false once the server has forgotten that far back.
     */
    default boolean isUnchangedSince(Resource resource, Ref ref, String version) {
        return false;
    }

    /** Returns how many watches may keep a thread each. It follows the others with none of their own. */
    default int dedicatedWatches() {
        return Integer.MAX_VALUE;
    }

    /**
     * Returns what to use in place of the transport to another cluster, so that it treats requests as this one does.
     */
    default ApiTransport likewise(String cluster, ApiTransport other) {
        return other;
    }

    /** Cancels the requests in flight whose fence has closed, since a stalled one might land much later. */
    void cancelFenced();

    /** Makes sure, in the background, that a server which has been silent is still there. */
    default void checkContact() {}

    /** Sends a call and reads its reply. One that cannot be read counts as no answer. */
    default <T> T send(Call call, Function<Span, T> read) {
        Span reply = send(call);
        try {
            if (reply.isObject()) {
                return read.apply(reply);
            }
        } catch (JsonParseException e) {
            LoggerFactory.getLogger(ApiTransport.class).debug("Cannot read a reply: {}", e.getMessage());
        }
        throw ApiFailure.garbled(call);
    }

    /** Returns an object as it is now, or null if there is none. */
    default @Nullable StoredObject get(Resource resource, Ref ref) {
        return get(resource, Call.get(resource, ref));
    }

    /** As {@link #get}, for a request whose failure says nothing about the operator's health. */
    default @Nullable StoredObject tryGet(Resource resource, Ref ref) {
        return get(resource, Call.get(resource, ref).optional());
    }

    private @Nullable StoredObject get(Resource resource, Call call) {
        try {
            return send(call, reply -> StoredObject.of(resource.kind(), reply));
        } catch (ApiFailure failure) {
            if (failure.is(ApiFailure.Meaning.GONE)) {
                return null;
            }
            throw failure;
        }
    }
}
