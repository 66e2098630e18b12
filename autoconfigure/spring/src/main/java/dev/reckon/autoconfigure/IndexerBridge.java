package dev.reckon.autoconfigure;

import static java.util.Objects.requireNonNull;

import dev.reckon.Ref;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.cache.Index;
import dev.reckon.internal.cache.UserFunction;
import dev.reckon.internal.cluster.Decoded;
import dev.reckon.internal.model.StoredObject;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.informer.cache.Indexer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A read-only {@link Indexer} over a feed. It hands out copies, and shows Reckon's own writes at once. */
final class IndexerBridge<T extends KubernetesObject> implements Indexer<T> {

    private static final String BY_NAMESPACE = io.kubernetes.client.informer.cache.Caches.NAMESPACE_INDEX;

    private final Class<T> type;
    private final Feed feed;
    private final Map<String, Function<T, List<String>>> functions = new ConcurrentHashMap<>();
    private final Map<String, Index> indexes = new ConcurrentHashMap<>();

    IndexerBridge(Class<T> type, Feed feed) {
        this.type = type;
        this.feed = feed;
        functions.put(BY_NAMESPACE, object -> List.of(Ref.of(object).namespace()));
        indexes.put(BY_NAMESPACE, Index.NAMESPACE);
    }

    @Override
    public List<T> index(String name, T object) {
        Map<Ref, StoredObject> found = new HashMap<>();
        Index index = indexNamed(name);
        for (String value : requireNonNull(functions.get(name)).apply(object)) {
            feed.byIndex(index, value).forEach(stored -> found.put(stored.ref(), stored));
        }
        return Decoded.list(new ArrayList<>(found.values()), type);
    }

    @Override
    public List<String> indexKeys(String name, String value) {
        return keys(feed.byIndex(indexNamed(name), value));
    }

    @Override
    public List<T> byIndex(String name, String value) {
        return Decoded.list(feed.byIndex(indexNamed(name), value), type);
    }

    @Override
    public Map<String, Function<T, List<String>>> getIndexers() {
        return Collections.unmodifiableMap(functions);
    }

    @Override
    public void addIndexers(Map<String, Function<T, List<String>>> added) {
        added.forEach((name, function) -> {
            if (functions.putIfAbsent(name, function) != null) {
                throw new IllegalArgumentException("The index \"" + name + "\" exists already. Use another name.");
            }
            indexes.put(
                    name,
                    new Index(new UserFunction<>(stored -> stored.as(type), "The index \"" + name + "\"", function)));
        });
    }

    @Override
    public List<String> listKeys() {
        return keys(feed.list());
    }

    @Override
    public @Nullable Object get(T object) {
        return getByKey(Ref.of(object).toString());
    }

    @Override
    public @Nullable T getByKey(String key) {
        int slash = key.indexOf('/');
        StoredObject stored = feed.get(new Ref(slash < 0 ? "" : key.substring(0, slash), key.substring(slash + 1)));
        return stored == null ? null : stored.as(type);
    }

    @Override
    public List<T> list() {
        return Decoded.list(feed.list(), type);
    }

    @Override
    public void add(T object) {
        throw readOnly();
    }

    @Override
    public void update(T object) {
        throw readOnly();
    }

    @Override
    public void delete(T object) {
        throw readOnly();
    }

    @Override
    public void replace(List<T> objects, String version) {
        throw readOnly();
    }

    @Override
    public void resync() {
        throw readOnly();
    }

    private Index indexNamed(String name) {
        Index index = indexes.get(name);
        if (index == null) {
            throw new IllegalArgumentException("There is no index \"" + name + "\". Add it with addIndexers.");
        }
        return index;
    }

    private static List<String> keys(List<StoredObject> objects) {
        return objects.stream()
                .map(StoredObject::ref)
                .sorted()
                .map(Ref::toString)
                .toList();
    }

    private static UnsupportedOperationException readOnly() {
        return new UnsupportedOperationException(
                "Reckon's store cannot be changed by hand. Write through the Cluster bean.");
    }
}
