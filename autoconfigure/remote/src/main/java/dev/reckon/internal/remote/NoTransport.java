package dev.reckon.internal.remote;

import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.ApiTransport;
import dev.reckon.internal.client.Call;
import dev.reckon.internal.client.Resource;
import dev.reckon.internal.client.Scope;
import dev.reckon.internal.client.WatchStream;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.model.StoredObject;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The way to a cluster that cannot be reached. */
final class NoTransport implements ApiTransport {
    @Override
    public Span send(Call call) {
        throw refusal();
    }

    @Override
    public ApiTransport.Listing list(
            Resource resource, Scope scope, Function<StoredObject, @Nullable StoredObject> keep) {
        throw refusal();
    }

    @Override
    public WatchStream watch(Resource resource, Scope scope, String version, boolean dedicated) {
        throw refusal();
    }

    @Override
    public void cancelFenced() {}

    private static ApiFailure refusal() {
        return ApiFailure.unread("another cluster", "it is not connected.");
    }
}
