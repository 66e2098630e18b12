package dev.reckon.internal.cluster;

import com.google.gson.JsonObject;
import dev.reckon.Cluster;
import dev.reckon.Ref;
import dev.reckon.internal.cluster.WriteResult.Verb;
import dev.reckon.internal.codec.Codec;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Gate;
import dev.reckon.internal.decide.Means;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.SecretData;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.Versions;
import io.kubernetes.client.common.KubernetesObject;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The writes of {@link Cluster}, on users' classes. */
public final class Edits {

    private static final List<String> SERVER_OWNED = List.of(
            "resourceVersion",
            "uid",
            "generation",
            "creationTimestamp",
            "deletionTimestamp",
            "deletionGracePeriodSeconds",
            "selfLink");

    private final KubeCluster cluster;
    private final ObjectWriter writer;
    private final Redactor redactor;

    public Edits(KubeCluster cluster, ObjectWriter writer, Redactor redactor) {
        this.cluster = cluster;
        this.writer = writer;
        this.redactor = redactor;
    }

    @SuppressWarnings("unchecked")
    public static <T extends KubernetesObject> Class<T> classOf(T object) {
        return (Class<T>) object.getClass();
    }

    /** Returns an object as a request's body, without what a copy of a stored object drags along. */
    public static JsonObject body(KindId kind, Ref ref, KubernetesObject object) {
        JsonObject body = SecretData.fold(kind, Codec.encode(object));
        body.addProperty("apiVersion", kind.apiVersion());
        body.addProperty("kind", kind.name());
        JsonObject metadata = Trees.ensure(body, "metadata");
        SERVER_OWNED.forEach(metadata::remove);
        Trees.object(metadata, "annotations").keySet().removeIf(Marks::isNote);
        metadata.addProperty("name", ref.name());
        metadata.remove("namespace");
        if (!ref.namespace().isEmpty()) {
            metadata.addProperty("namespace", ref.namespace());
        }
        return body;
    }

    public StoredObject create(KindId kind, Ref ref, JsonObject body) {
        redactor.note(kind, body);
        return writer.create(kind, ref, body);
    }

    /**
     * Applies an edit to the newest state, again and again until no one comes between.
     *
     * @param trustCache whether an edit that changes nothing of the cached state needs no look at the server
     */
    public <T extends KubernetesObject> T update(KindId kind, Ref ref, T object, Consumer<T> edit, boolean trustCache) {
        AtomicReference<@Nullable StoredObject> cached = new AtomicReference<>(cached(kind, ref, object));
        AtomicBoolean resourceWritten = new AtomicBoolean();
        return Attempts.untilDone(kind.describe(ref), lost -> {
            // Only the first attempt goes by the cache.
            StoredObject known = cached.getAndSet(null);
            StoredObject base = known != null ? known : live(kind, ref, object);
            if (base == null) {
                throw new Superseded(
                        404, "Cannot update " + kind.describe(ref) + ": it no longer exists.", uid(object) != null);
            }
            redactor.note(base);
            Draft<T> draft = new Draft<>(base, classOf(object));
            edit.accept(draft.object());
            Draft.Patches patches = draft.patches();
            JsonObject resource = resourceWritten.get() ? new JsonObject() : patches.resource();
            boolean separate = cluster.discovery().resource(kind).hasStatus();
            if (!separate && !patches.status().isEmpty()) {
                resource.add("status", patches.status());
            }
            redactor.note(kind, resource);
            if (resource.isEmpty() && patches.status().isEmpty()) {
                if (known != null && !trustCache) {
                    return null;
                }
                writer.skip(Verb.PATCH, base);
            } else if (!resource.isEmpty()) {
                StoredObject before = base;
                base = writer.patch(base, resource, false);
                separate |= resource.has("status") && cluster.hasGainedStatus(before, base);
                resourceWritten.set(true);
            }
            if (separate && !patches.status().isEmpty()) {
                base = writer.patch(base, Trees.holding("status", patches.status()), true);
            }
            return base.as(classOf(object));
        });
    }

    /** Deletes an object. The predicate tells the children of the pass that does so, if one does. */
    public void delete(KindId kind, Ref ref, KubernetesObject object, Means means, Predicate<StoredObject> isChild) {
        StoredObject base = cached(kind, ref, object);
        // With no UID, the caller means whichever object has the name now, and the cache may know an older one.
        base = base != null && uid(object) != null ? base : live(kind, ref, object);
        if (base != null && base.isDeleting()) {
            writer.skip(Verb.DELETE, base);
        } else if (base != null) {
            writer.delete(Gate.onRequest(base, means, isChild.test(base)), false);
        }
    }

    private @Nullable StoredObject cached(KindId kind, Ref ref, KubernetesObject object) {
        StoredObject cached = cluster.caches().newest(kind, ref);
        String version =
                object.getMetadata() == null ? null : object.getMetadata().getResourceVersion();
        return cached == null || (version != null && Versions.isNewer(version, cached.version()))
                ? null
                : ifSame(cached, object);
    }

    private @Nullable StoredObject live(KindId kind, Ref ref, KubernetesObject object) {
        return ifSame(cluster.caches().readLive(kind, ref), object);
    }

    private static @Nullable StoredObject ifSame(@Nullable StoredObject stored, KubernetesObject object) {
        return stored != null && (uid(object) == null || stored.uid().equals(uid(object))) ? stored : null;
    }

    private static @Nullable String uid(KubernetesObject object) {
        return object.getMetadata() == null ? null : object.getMetadata().getUid();
    }
}
