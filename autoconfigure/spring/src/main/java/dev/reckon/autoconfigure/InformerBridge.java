package dev.reckon.autoconfigure;

import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.runtime.Engine;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.informer.ResourceEventHandler;
import io.kubernetes.client.informer.SharedIndexInformer;
import io.kubernetes.client.informer.TransformFunc;
import io.kubernetes.client.informer.cache.Indexer;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A {@link SharedIndexInformer} over a feed. Reckon starts and stops the watch, so {@code run} has nothing to do. */
final class InformerBridge<T extends KubernetesObject> implements SharedIndexInformer<T> {
    private final Class<T> type;
    private final Feed feed;
    private final Engine engine;
    private final IndexerBridge<T> indexer;
    private volatile boolean stopped;

    InformerBridge(Class<T> type, Engine engine) {
        this.type = type;
        this.engine = engine;
        this.feed = engine.feedOf(KindId.of(type));
        this.indexer = new IndexerBridge<>(type, feed);
    }

    @Override
    public void addIndexers(Map<String, Function<T, List<String>>> indexers) {
        indexer.addIndexers(indexers);
    }

    @Override
    public Indexer<T> getIndexer() {
        return indexer;
    }

    @Override
    public void addEventHandler(ResourceEventHandler<T> handler) {
        addEventHandlerWithResyncPeriod(handler, 0);
    }

    @Override
    public void addEventHandlerWithResyncPeriod(ResourceEventHandler<T> handler, long resyncMillis) {
        HandlerFeed<T> notices = new HandlerFeed<>(type, feed, handler);
        engine.threads()
                .start(
                        "handler-" + type.getSimpleName(),
                        () -> notices.run(resyncMillis, () -> stopped || engine.hasStopped()));
    }

    @Override
    public void run() {}

    /** Ends the notices to this informer's handlers. The watch goes on, since reconcilers share it. */
    @Override
    public void stop() {
        stopped = true;
    }

    @Override
    public boolean hasSynced() {
        return feed.isSynced();
    }

    @Override
    public String lastSyncResourceVersion() {
        return feed.version();
    }

    @Override
    public void setTransform(TransformFunc transform) {
        throw new UnsupportedOperationException(
                "Reckon's store is shared, and holds objects as the server sent them. Change the copies that it hands out.");
    }
}
