package dev.reckon.testing;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.client.MemoryCluster;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.support.Clocks;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import java.time.Instant;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A {@link MemoryCluster} with as much of Kubernetes as decides what is lost: finalizers, the garbage collector, the
 * deletion of namespaces, Jobs, and the claims of StatefulSets.
 */
final class SimulatedCluster {
    static final String HOME = "home";

    private static final String PROTECTION = "example.com/protection";
    private static final KindId CLAIM = KindId.of(V1PersistentVolumeClaim.class);

    final MemoryCluster memory = MemoryCluster.of(Clocks.system(), List.of());

    Instant now = Instant.parse("2030-01-01T00:00:00Z");
    // What a webhook does to each new object.
    Consumer<JsonObject> admission = object -> {};

    // Hears of each object as it begins to go, and of the one that took it along, if one did.
    private final BiConsumer<StoredObject, StoredObject> onGone;
    private final Map<String, StoredObject> goneByUid = new HashMap<>();
    // The claims that have a Pod, each with its StatefulSet. Only the surplus Pods of a scale-down take their claims
    // along.
    private final Map<Ref, String> mounted = new HashMap<>();
    private final IdentityHashMap<MemoryCluster.Entry, StoredObject> decoded = new IdentityHashMap<>();

    SimulatedCluster(BiConsumer<StoredObject, StoredObject> onGone) {
        this.onGone = onGone;
    }

    List<StoredObject> objects() {
        return memory.entries().stream()
                .map(this::stateOf)
                .filter(Objects::nonNull)
                .toList();
    }

    StoredObject get(ObjectKey key) {
        MemoryCluster.Entry entry = memory.get(key);
        return entry == null ? null : stateOf(entry);
    }

    boolean hasNamespace(String name) {
        return name.isEmpty() || name.equals(HOME) || get(new ObjectKey("", "Namespace", "", name)) != null;
    }

    StoredObject create(KindId kind, Ref ref, JsonObject object) {
        JsonObject metadata = Trees.ensure(memory.asCreated(object), "metadata");
        admission.accept(object);
        metadata.addProperty("creationTimestamp", now.toString());
        // It tells an object from a later one of its name, and unlike the UID, it survives a restore.
        metadata.asMap().putIfAbsent("identity", metadata.get("uid"));
        return store(kind, ref, object);
    }

    /** Returns the new state, which is the last if the edit has ended a deletion. */
    StoredObject edit(StoredObject object, Consumer<JsonObject> edit) {
        JsonObject tree = get(object.key()).tree();
        JsonObject spec = Trees.object(tree, "spec").deepCopy();
        edit.accept(tree);
        boolean deletes = Trees.object(tree, "metadata").has("deletionTimestamp")
                && !get(object.key()).isDeleting();
        Trees.ensure(tree, "metadata")
                .addProperty(
                        "generation",
                        get(object.key()).generation() + (spec.equals(Trees.object(tree, "spec")) && !deletes ? 0 : 1));
        StoredObject after = store(object.kind(), object.ref(), tree);
        if (deletes) {
            onGone.accept(after, null);
        }
        if (after.isDeleting() && after.finalizers().isEmpty()) {
            remove(after, null);
        }
        return after;
    }

    /** @param finalizer that of the garbage collector which the deletion asks for; empty for none */
    void delete(StoredObject object, String finalizer) {
        edit(object, tree -> {
            JsonObject metadata = Trees.ensure(tree, "metadata");
            Set<String> finalizers = Trees.texts(metadata, "finalizers");
            finalizers.add(finalizer);
            finalizers.remove("");
            metadata.add("finalizers", Trees.strings(finalizers));
            metadata.addProperty("deletionTimestamp", now.toString());
        });
    }

    /** Runs the controllers until they have nothing left to do. */
    void runControllers() {
        String before;
        do {
            before = memory.version() + objects().size();
            objects().stream()
                    .map(StoredObject::key)
                    .forEach(key -> Optional.ofNullable(get(key)).ifPresent(this::control));
        } while (!before.equals(memory.version() + objects().size()));
    }

    private void control(StoredObject object) {
        List<StoredObject> all = objects();
        if (object.hasController()
                && all.stream().noneMatch(owner -> owner.uid().equals(object.ownerUid()))) {
            remove(object, goneByUid.get(object.ownerUid()));
        } else if (object.finalizers().contains("orphan") || object.finalizers().contains("foregroundDeletion")) {
            if (object.finalizers().contains("orphan")) {
                mounted.replaceAll((claim, set) -> set.equals(object.uid()) ? "" : set);
            }
            for (StoredObject dependent : all) {
                if (dependent.hasController()
                        && object.uid().equals(dependent.ownerUid())
                        && get(dependent.key()) != null) {
                    if (object.finalizers().contains("orphan")) {
                        edit(dependent, tree -> Trees.object(tree, "metadata").remove("ownerReferences"));
                    } else {
                        remove(dependent, object);
                    }
                }
            }
            edit(
                    object,
                    tree -> Trees.array(tree, "metadata", "finalizers")
                            .asList()
                            .removeIf(each -> !each.getAsString().contains("/")));
        } else if (object.kind().group().equals("apps")) {
            runWorkload(object);
        } else if (object.kind().equals(CLAIM) || object.kind().name().equals("Database")) {
            setStatus(object, Trees.of("phase", "Bound"));
            protect(object, all);
        } else if (object.kind().equals(KindId.JOB)) {
            setStatus(object, Trees.object(Trees.parse("{conditions: [{type: Complete, status: 'True'}]}")));
        }
    }

    /** Holds data with a finalizer, for as long as a workload mounts it. */
    private void protect(StoredObject data, List<StoredObject> all) {
        boolean needed = !data.isDeleting()
                || all.stream()
                        .anyMatch(user -> user.kind().group().equals("apps")
                                && user.tree("spec")
                                        .toString()
                                        .contains(data.ref().name()));
        if (needed != data.finalizers().contains(PROTECTION)) {
            edit(
                    data,
                    tree -> Trees.ensure(tree, "metadata")
                            .add("finalizers", Trees.strings(needed ? List.of(PROTECTION) : List.of())));
        }
    }

    private void runWorkload(StoredObject workload) {
        JsonObject spec = workload.tree("spec");
        long replicas = Trees.number(spec, 1, "replicas");
        JsonObject status = new JsonObject();
        status.addProperty("observedGeneration", workload.generation());
        Stream.of("replicas", "updatedReplicas", "readyReplicas", "availableReplicas")
                .forEach(field -> status.addProperty(field, spec.toString().contains("broken") ? 0 : replicas));
        setStatus(workload, status);
        for (int i = 0; i < 3 && spec.has("volumeClaimTemplates"); i++) {
            Ref ref = new Ref(workload.ref().namespace(), workload.ref().name() + "-" + i);
            StoredObject claim = get(ObjectKey.of(CLAIM, ref));
            if (i < replicas) {
                mounted.put(ref, workload.uid());
            }
            if (i >= replicas && claim != null && mounted.remove(ref) != null) {
                remove(claim, null);
            } else if (i < replicas && claim == null) {
                create(
                        CLAIM,
                        ref,
                        Trees.holding("metadata", Trees.of("namespace", ref.namespace(), "name", ref.name())));
            } else if (claim != null
                    && !claim.hasController()
                    && Trees.text(spec, "persistentVolumeClaimRetentionPolicy", "whenDeleted")
                            .equals("Delete")) {
                edit(
                        claim,
                        tree -> Trees.ensure(tree, "metadata")
                                .add(
                                        "ownerReferences",
                                        Trees.parse("[{controller: true, uid: '" + workload.uid() + "'}]")));
            }
        }
    }

    private void setStatus(StoredObject object, JsonObject status) {
        if (!Trees.same(status, object.tree("status"))) {
            edit(object, tree -> tree.add("status", status));
        }
    }

    private void remove(StoredObject object, StoredObject takenBy) {
        memory.delete(object.kind(), object.ref());
        goneByUid.put(object.uid(), object);
        mounted.values().removeIf(object.uid()::equals);
        if (!object.isDeleting()) {
            onGone.accept(object, takenBy);
        }
        if (object.kind().is("", "Namespace")) {
            objects().stream()
                    .filter(each -> each.ref().namespace().equals(object.ref().name()))
                    .forEach(each -> remove(each, object));
        }
    }

    private StoredObject store(KindId kind, Ref ref, JsonObject tree) {
        if (Trees.at(tree, "metadata", "annotations", "keep") != null) {
            // The only field whose writer matters here.
            Trees.ensure(tree, "metadata")
                    .add(
                            "managedFields",
                            Trees.parse("[{manager: kubectl, fieldsV1: {'f:metadata': {'f:annotations': {}}}}]"));
        }
        return StoredObject.of(kind, memory.put(kind, ref, tree, false));
    }

    private StoredObject stateOf(MemoryCluster.Entry entry) {
        return decoded.computeIfAbsent(entry, MemoryCluster.Entry::state);
    }
}
