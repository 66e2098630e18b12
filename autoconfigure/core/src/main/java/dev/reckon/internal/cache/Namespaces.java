package dev.reckon.internal.cache;

import dev.reckon.Ref;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import io.kubernetes.client.openapi.models.V1Namespace;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The namespaces that the application watches: all, a list, or those with a label at the moment. */
final class Namespaces implements Feed.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Namespaces.class);

    private final Caches caches;
    private final boolean all;
    private final Set<String> names = new ConcurrentSkipListSet<>();
    private volatile @Nullable Feed labelled;

    Namespaces(Caches caches) {
        this.caches = caches;
        this.all = caches.settings.namespaces().isEmpty() && caches.settings.namespaceSelector() == null;
        names.addAll(caches.settings.namespaces());
    }

    /** Opens the watch of the labelled namespaces, if a label chooses them. */
    void follow() {
        LabelSelector selector = caches.settings.namespaceSelector();
        if (selector != null) {
            caches.discovery.declare(KindId.info(V1Namespace.class));
            Feed feed = caches.open(KindId.of(V1Namespace.class), selector);
            feed.listen(this);
            labelled = feed;
        }
    }

    /** Returns those in which to watch a kind. The empty name stands for all. */
    List<String> of(KindId kind) {
        return divides(kind) ? List.copyOf(names) : List.of("");
    }

    boolean divides(KindId kind) {
        return !all && caches.discovery.isNamespaced(kind);
    }

    boolean includes(String namespace) {
        return all || namespace.isEmpty() || names.contains(namespace);
    }

    boolean hasOtherThan(Set<String> some) {
        return !some.containsAll(names);
    }

    boolean areAll() {
        return all;
    }

    boolean areKnown() {
        Feed feed = labelled;
        return feed == null || feed.isSynced();
    }

    /** Waits until they are known, if that matters for a kind. Until then it would seem to have no objects. */
    void awaitFor(KindId kind) {
        Feed feed = labelled;
        if (feed != null && divides(kind)) {
            feed.awaitSync(new Ref("", ""));
        }
    }

    @Override
    public void changed(Change change, Feed.Origin origin) {
        String name = change.latest().ref().name();
        if (change.after() != null && !names.contains(name)) {
            LOG.info("Watching the namespace {}.", name);
            caches.widen(name, origin != Feed.Origin.FIRST_LIST, () -> names.add(name));
        } else if (change.after() == null && names.remove(name)) {
            LOG.info("No longer watching the namespace {}. What is in it stays as it is, with its finalizers.", name);
            caches.narrow(name);
        }
    }
}
