package dev.reckon.internal.runtime;

import dev.reckon.internal.cache.Caches;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Selection;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.spec.Settings;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The feeds that serve whole kinds outside a pass. */
final class SharedFeeds {
    private final Settings settings;
    private final Caches caches;
    private final Map<KindId, Feed> feeds = new ConcurrentHashMap<>();

    SharedFeeds(Settings settings, Caches caches) {
        this.settings = settings;
        this.caches = caches;
    }

    /** Returns a kind's feed, narrowed only by a selector that every reconciler of that kind shares. */
    Feed of(KindId kind) {
        return feeds.computeIfAbsent(kind, unused -> {
            Set<Selection> selectors = new HashSet<>();
            for (OperatorSpec spec : settings.reconcilers().keySet()) {
                if (spec.hasClassFor(kind.whole())) {
                    Selection selector = spec.selectors().getOrDefault(kind.whole(), Selection.ALL);
                    selectors.add(
                            kind.whole().equals(spec.primaryKind())
                                    ? selector.and(Selection.of(settings.shard()))
                                    : selector);
                }
            }
            return caches.open(
                    kind, selectors.size() == 1 ? selectors.iterator().next() : Selection.ALL);
        });
    }
}
