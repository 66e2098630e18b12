package dev.reckon.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import dev.reckon.Ref;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.ApiTransport;
import dev.reckon.internal.client.Call;
import dev.reckon.internal.client.MemoryCluster;
import dev.reckon.internal.client.Resource;
import dev.reckon.internal.client.Scope;
import dev.reckon.internal.client.WatchStream;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.StoredObject;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Serves objects in memory to reads, with no server. Its watches stay silent, and it takes no write. */
final class FixedTransport implements ApiTransport {
    private final List<KindId.KindInfo> kinds;
    private final MemoryCluster objects;
    private final boolean terminating;

    /** Every namespace is terminating, or none is. */
    FixedTransport(List<KindId.KindInfo> kinds, MemoryCluster objects, boolean terminating) {
        this.kinds = kinds;
        this.objects = objects;

        this.terminating = terminating;
    }

    @Override
    public Span send(Call call) {
        if (call.path().endsWith("/selfsubjectaccessreviews")) {
            return Span.of("{\"status\":{\"allowed\":true}}".getBytes(UTF_8));
        } else if (call.intent() != null) {
            // That leaves the dry run which asks about the namespace.
            String causes = terminating ? "{\"details\":{\"causes\":[{\"reason\":\"NamespaceTerminating\"}]}}" : "{}";
            throw ApiFailure.refused(call, terminating ? 403 : 422, null, causes.getBytes(UTF_8));
        }
        JsonArray resources = new JsonArray();
        for (KindId.KindInfo kind : kinds) {
            if (Resource.root(kind.id()).equals(call.path())) {
                resources.add(Trees.of(
                        "name",
                        kind.plural(),
                        "kind",
                        kind.id().name(),
                        "namespaced",
                        String.valueOf(kind.namespaced())));
                resources.add(Trees.of("name", kind.plural() + "/status"));
            }
        }
        return Span.of(Trees.bytes(Trees.holding("resources", resources)));
    }

    @Override
    public @Nullable StoredObject get(Resource resource, Ref ref) {
        return list(resource, new Scope(ref.namespace(), LabelSelector.ALL, ref.name())).items().stream()
                .findFirst()
                .orElse(null);
    }

    @Override
    public Listing list(Resource resource, Scope scope, Function<StoredObject, @Nullable StoredObject> keep) {
        return new Listing(objects.over(List.of(), resource.kind(), scope, keep), objects.version());
    }

    @Override
    public WatchStream watch(Resource resource, Scope scope, String from, boolean dedicated) {
        CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
        return new WatchStream() {
            @Override
            public void connect() {}

            @Override
            public void follow(Consumer<Event> listener, Consumer<@Nullable Throwable> end) {
                cancelled.join();
                end.accept(null);
            }

            @Override
            public void cancel() {
                cancelled.complete(true);
            }
        };
    }

    @Override
    public void cancelFenced() {}
}
