package dev.reckon.internal.cluster;

import com.google.gson.JsonObject;
import dev.reckon.Cluster;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.codec.Codec;
import dev.reckon.internal.codec.MergePatch;
import dev.reckon.internal.decide.Means;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@link Cluster} on users' classes. A subclass says what may be used, where reads come from, and who writes. */
public abstract class AbstractCluster implements Cluster {
    /** Returns a class's kind, and throws if it may not be read. */
    protected abstract KindId readable(Class<?> type);

    /** Returns an object's kind, and throws if it may not be written. */
    protected abstract KindId writable(KubernetesObject object);

    protected abstract boolean mayWriteOnlyStatus(KindId kind);

    /** Fills in or drops the namespace, as the kind needs. */
    protected abstract Ref locate(KindId kind, Ref ref);

    protected abstract @Nullable StoredObject find(KindId kind, Ref ref);

    protected abstract List<StoredObject> findAll(KindId kind);

    protected abstract List<StoredObject> findIn(KindId kind, String namespace);

    /** Returns null if there is no such index. */
    protected abstract @Nullable List<StoredObject> findByIndex(KindId kind, String index, String value);

    protected abstract <R> R write(Function<Edits, R> action);

    /** Returns whether the caller will hear of a change to an object, so that its cached state can be trusted. */
    protected boolean isWatched(KindId kind, Ref ref) {
        return false;
    }

    /** Hears of each object that is handed out. */
    protected void handsOut(StoredObject object) {}

    /** Hears of each object that a list leaves out, because it does not fit its class. */
    protected void leavesOut(StoredObject unfit) {
        Decoded.tellCurrentPass(unfit);
    }

    @Override
    public <T extends KubernetesObject> Optional<T> get(Class<T> type, Ref ref) {
        KindId kind = readable(type);
        Ref located = locate(kind, ref);
        return Optional.ofNullable(located.name().isEmpty() ? null : find(kind, located))
                .map(stored -> decode(stored, type));
    }

    @Override
    public <T extends KubernetesObject> List<T> list(Class<T> type) {
        return decodeAll(findAll(readable(type)), type);
    }

    @Override
    public <T extends KubernetesObject> List<T> listMatching(Class<T> type, String labels) {
        return decodeAll(Decoded.matching(findAll(readable(type)), labels), type);
    }

    @Override
    public <T extends KubernetesObject> List<T> listIn(Class<T> type, String namespace) {
        return decodeAll(findIn(readable(type), namespace), type);
    }

    @Override
    public <T extends KubernetesObject> List<T> byIndex(Class<T> type, String index, String value) {
        List<StoredObject> found = findByIndex(readable(type), index, value);
        if (found == null) {
            throw new TerminalException(
                    type.getSimpleName() + " has no index \"" + index + "\". Add it in the reconciler's setUp method.");
        }
        return decodeAll(found, type);
    }

    @Override
    public <T extends KubernetesObject> T create(T object) {
        KindId kind = writable(object);
        Ref ref = locate(kind, Ref.of(object));
        return decode(write(edits -> edits.create(kind, ref, Edits.body(kind, ref, object))), Edits.classOf(object));
    }

    @Override
    public <T extends KubernetesObject> T update(T object, Consumer<T> edit) {
        boolean onlyStatus = mayWriteOnlyStatus(KindId.of(object));
        KindId kind = onlyStatus ? KindId.of(object) : writable(object);
        Ref ref = locate(kind, Ref.of(object));
        Consumer<T> checked = !onlyStatus
                ? edit
                : copy -> {
                    JsonObject before = Codec.encode(copy);
                    edit.accept(copy);
                    if (!Set.of("status")
                            .containsAll(MergePatch.between(before, Codec.encode(copy))
                                    .keySet())) {
                        // It throws, and says what to declare.
                        writable(object);
                    }
                };
        return write(edits -> edits.update(kind, ref, object, checked, isWatched(kind, ref)));
    }

    @Override
    public void delete(KubernetesObject object) {
        KindId kind = writable(object);
        write(edits -> {
            edits.delete(kind, locate(kind, Ref.of(object)), object, Means.DELETE, any -> false);
            return object;
        });
    }

    @Override
    public Optional<V1ObjectMeta> getMetadata(Class<? extends KubernetesObject> type, Ref ref) {
        KindId kind = readable(type);
        Ref located = locate(kind, ref);
        return Optional.ofNullable(located.name().isEmpty() ? null : find(kind.metadataOnly(), located))
                .map(StoredObject::decodeMetadata);
    }

    @Override
    public List<V1ObjectMeta> listMetadata(Class<? extends KubernetesObject> type, String labels) {
        return Decoded.matching(findAll(readable(type).metadataOnly()), labels).stream()
                .sorted(Comparator.comparing(StoredObject::ref))
                .map(StoredObject::decodeMetadata)
                .toList();
    }

    protected final <T extends KubernetesObject> T decode(StoredObject stored, Class<T> type) {
        handsOut(stored);
        return stored.as(type);
    }

    private <T extends KubernetesObject> List<T> decodeAll(List<StoredObject> objects, Class<T> type) {
        objects.forEach(this::handsOut);
        return Decoded.list(objects, type, this::leavesOut);
    }
}
