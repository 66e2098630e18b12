package dev.reckon.internal.controller;

import dev.reckon.Ref;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.observe.ReconcilerHistory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The primaries that one reconciler knows, by name and by UID. Guarded by the dispatcher's lock. */
final class ResourceStates {
    private final ReconcilerHistory history;
    private final Map<Ref, ResourceState> byRef = new HashMap<>();
    private final Map<String, ResourceState> byUid = new HashMap<>();

    ResourceStates(ReconcilerHistory history) {
        this.history = history;
    }

    @Nullable
    ResourceState named(Ref ref) {
        return byRef.get(ref);
    }

    @Nullable
    ResourceState withUid(@Nullable String uid) {
        return byUid.get(uid);
    }

    List<ResourceState> all() {
        return List.copyOf(byRef.values());
    }

    ResourceState add(StoredObject primary) {
        ResourceState resource = new ResourceState(primary, history.open(primary));
        byRef.put(resource.ref, resource);
        byUid.put(resource.uid, resource);
        return resource;
    }

    void remove(ResourceState resource) {
        resource.retired = true;
        byRef.remove(resource.ref);
        byUid.remove(resource.uid);
        history.close(resource.entry);
    }
}
