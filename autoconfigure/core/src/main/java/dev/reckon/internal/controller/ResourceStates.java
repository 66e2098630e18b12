package dev.reckon.internal.controller;

import dev.reckon.Ref;
import dev.reckon.internal.model.StoredObject;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The primaries that one reconciler knows, by name and by UID. Guarded by the dispatcher's lock. */
final class ResourceStates {
    private final String manager;
    private final OwnWrites ownWrites;
    private final Function<StoredObject, ResourceListener> listeners;
    private final Map<Ref, ResourceState> byRef = new HashMap<>();
    private final Map<String, ResourceState> byUid = new HashMap<>();
    private final Set<ResourceState> writing = new HashSet<>();

    ResourceStates(String manager, OwnWrites ownWrites, Function<StoredObject, ResourceListener> listeners) {
        this.ownWrites = ownWrites;
        this.manager = manager;
        this.listeners = listeners;
    }

    @Nullable
    ResourceState named(Ref ref) {
        return byRef.get(ref);
    }

    @Nullable
    ResourceState withUid(@Nullable String uid) {
        return byUid.get(uid);
    }

    /**
     * Adds a primary that has written lately to those that each tick looks at. It stays among them until its writes
     * have settled.
     */
    void stirred(ResourceState resource, long now) {
        if (resource.watchesWrites(now)) {
            writing.add(resource);
        }
    }

    void forgetSettledWrites(long now) {
        writing.removeIf(resource -> !resource.watchesWrites(now));
        ownWrites.expire(now);
    }

    List<ResourceState> all() {
        return List.copyOf(byRef.values());
    }

    ResourceState add(StoredObject primary) {
        ResourceState resource = new ResourceState(primary, manager, ownWrites, listeners.apply(primary));
        byRef.put(resource.ref(), resource);
        byUid.put(resource.uid(), resource);
        return resource;
    }

    void remove(ResourceState resource) {
        byRef.remove(resource.ref());
        byUid.remove(resource.uid());
        resource.remove();
    }
}
