package dev.reckon.testing;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.reckon.Reconciler;
import dev.reckon.Ref;
import dev.reckon.internal.codec.Codec;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.SecretData;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.spec.OperatorSpec;
import io.kubernetes.client.common.KubernetesObject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Runs one pass of a reconciler in a unit test. The pass is Reckon's real one, with its ordering, pruning and
 * conditions. <b>No API server is imitated:</b> a write is taken as it is given, with no defaults, validation or
 * conflicts, a field that is no longer declared stays, and no generation moves. For those, use {@code @ReckonTest}.
 *
 * <pre>{@code
 * var result = OnePass.of(new WebAppOperator(), app).given(secret).run();
 * }</pre>
 *
 * @param <T> the primary kind
 */
public final class OnePass<T extends KubernetesObject> {
    private final Reconciler<T> reconciler;
    private final OperatorSpec spec;
    private final ObjectKey primary;
    private final Map<ObjectKey, StoredObject> objects = new LinkedHashMap<>();
    private final Set<KindId> absent = new HashSet<>();
    private boolean namespaceTerminating;

    private OnePass(Reconciler<T> reconciler, StoredObject primary) {
        this.reconciler = reconciler;
        this.spec = OperatorSpec.of(reconciler.getClass());
        this.primary = primary.key();
        objects.put(primary.key(), primary);
    }

    /** Starts from a primary. Without a namespace, it is in {@code default}. */
    public static <T extends KubernetesObject> OnePass<T> of(Reconciler<T> reconciler, T primary) {
        return new OnePass<>(
                reconciler,
                stored(primary, "default", KindId.info(primary.getClass()).namespaced(), null));
    }

    /**
     * Adds objects that exist, by default in the primary's namespace. One with the name of an earlier object replaces
     * it, which is how a child from {@link PassResult#get} gets a status, or the primary another spec.
     */
    public OnePass<T> given(KubernetesObject... existing) {
        for (KubernetesObject object : existing) {
            KindId kind = spec.declared(object.getClass(), KindId.of(object));
            boolean namespaced = spec.classes().stream()
                    .map(KindId::info)
                    .anyMatch(info -> info.id().equals(kind) && info.namespaced());
            StoredObject stored =
                    stored(object, primary.namespace().isEmpty() ? "default" : primary.namespace(), namespaced, null);
            objects.merge(
                    stored.key(),
                    stored,
                    (earlier, same) -> stored(object, earlier.ref().namespace(), namespaced, earlier));
        }
        return this;
    }

    /** Removes an object that an earlier pass left, or that was given. */
    public OnePass<T> without(Class<? extends KubernetesObject> kind, String name) {
        objects.values()
                .removeIf(object -> object.kind().equals(KindId.of(kind))
                        && object.ref().name().equals(name)
                        && !object.key().equals(primary));
        return this;
    }

    /** Makes the cluster lack a kind. */
    public OnePass<T> notServing(Class<? extends KubernetesObject> kind) {
        absent.add(KindId.of(kind));
        return this;
    }

    /**
     * Marks the primary as being deleted, so that the pass is its clean-up. That takes the finalizer of an earlier
     * pass.
     */
    public OnePass<T> deleting() {
        objects.computeIfPresent(
                primary,
                (same, object) -> withMetadata(
                        object,
                        "deletionTimestamp",
                        Instant.now().truncatedTo(ChronoUnit.SECONDS).toString()));
        return this;
    }

    /** As {@link #deleting}, together with its namespace. */
    public OnePass<T> deletingNamespace() {
        namespaceTerminating = true;
        return deleting();
    }

    /** Runs the pass. What the reconciler throws is in the result. */
    public PassResult<T> run() {
        List<StoredObject> given = List.copyOf(objects.values());
        SinglePass.Ended ended = SinglePass.run(reconciler, spec, given, absent, namespaceTerminating);
        @SuppressWarnings("unchecked") // The spec took the type from this very reconciler.
        Class<T> type = (Class<T>) spec.primary();
        return new PassResult<>(ended, type, primary, () -> {
            OnePass<T> next = new OnePass<>(reconciler, ended.objects().getOrDefault(primary, given.get(0)));
            next.objects.putAll(ended.objects());
            next.absent.addAll(absent);
            return next;
        });
    }

    private static StoredObject stored(
            KubernetesObject object, String namespace, boolean namespaced, @Nullable StoredObject earlier) {
        KindId kind = KindId.of(object);
        if (Ref.of(object).name().isEmpty()) {
            throw new IllegalArgumentException("A " + kind.name() + " has no name. Set its metadata.name.");
        }
        JsonObject tree = SecretData.fold(kind, Codec.encodeWithConditions(object));
        JsonObject metadata = Trees.ensure(tree, "metadata");
        if (namespaced) {
            metadata.asMap().putIfAbsent("namespace", new JsonPrimitive(namespace));
        }
        metadata.asMap()
                .putIfAbsent(
                        "uid",
                        new JsonPrimitive(earlier == null ? UUID.randomUUID().toString() : earlier.uid()));
        metadata.asMap().putIfAbsent("creationTimestamp", new JsonPrimitive("2000-01-01T00:00:00Z"));
        metadata.asMap().putIfAbsent("generation", new JsonPrimitive(1));
        StoredObject stored = StoredObject.of(kind, Span.of(Trees.bytes(tree)));
        // An edit that the test makes must look like one.
        boolean edited = earlier != null
                && earlier.generation() >= stored.generation()
                && !Trees.same(earlier.tree("spec"), stored.tree("spec"));
        return earlier != null && edited ? withMetadata(stored, "generation", earlier.generation() + 1) : stored;
    }

    private static StoredObject withMetadata(StoredObject object, String field, Object value) {
        JsonObject tree = object.tree();
        Trees.ensure(tree, "metadata").add(field, Codec.encodeValue(value));
        return StoredObject.of(object.kind(), Span.of(Trees.bytes(tree)));
    }
}
