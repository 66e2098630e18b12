package dev.reckon.internal.reconcile.reads;

import static java.util.Objects.requireNonNull;

import dev.reckon.Ref;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.cache.Index;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The reads of one pass. Each is tracked before it is made, so no change can slip between the two. */
public final class TrackedReads {
    private final ReconcilerFeeds feeds;
    private final Ref reader;
    private final Set<Dependency> made = new HashSet<>();

    public TrackedReads(ReconcilerFeeds feeds, Ref reader) {
        this.feeds = feeds;
        this.reader = reader;
    }

    public ReconcilerFeeds feeds() {
        return feeds;
    }

    public Set<Dependency> made() {
        return made;
    }

    public @Nullable StoredObject get(KindId kind, Ref ref) {
        track(kind, ref);
        Feed owned = feeds.owned().get(kind);
        StoredObject child = owned == null ? null : owned.get(ref);
        if (child != null) {
            return child;
        }
        Feed authority = feeds.authority(kind);
        return authority != null && authority.covers(ref) ? authority.get(ref) : byName(kind, ref);
    }

    /** Reads one name through a watch of its own, whatever the selectors. */
    public @Nullable StoredObject byName(KindId kind, Ref ref) {
        track(kind, ref);
        return feeds.named(kind, ref).get(ref);
    }

    /** Returns what has a child's name, as far as is known without a request. */
    public @Nullable StoredObject holderOf(KindId kind, Ref ref) {
        StoredObject labelled = requireNonNull(feeds.owned().get(kind)).get(ref);
        return labelled == null && feeds.isWatchedByName(kind, ref) ? byName(kind, ref) : labelled;
    }

    /** Returns the objects that name an owner. Their changes wake it without tracking. */
    public List<StoredObject> claiming(KindId kind, String ownerUid) {
        return requireNonNull(feeds.owned().get(kind)).byIndex(Index.OWNER, ownerUid);
    }

    public List<StoredObject> list(KindId kind) {
        track(new Dependency(kind, null, Dependency.EVERYTHING));
        return collect(kind, Feed::list);
    }

    public List<StoredObject> byIndex(KindId kind, Index index, String value) {
        track(new Dependency(kind, index, value));
        return collect(kind, feed -> feed.byIndex(index, value));
    }

    public void track(KindId kind, Ref ref) {
        track(new Dependency(kind, null, ref));
    }

    private void track(Dependency read) {
        if (made.add(read)) {
            feeds.track(reader, read);
        }
    }

    private List<StoredObject> collect(KindId kind, Function<Feed, List<StoredObject>> query) {
        List<StoredObject> found = query.apply(feeds.wide(kind));
        Feed owned = feeds.owned().get(kind);
        if (owned != null && feeds.spec().selectors().containsKey(kind)) {
            Set<Ref> selected = found.stream().map(StoredObject::ref).collect(Collectors.toSet());
            for (StoredObject child : query.apply(owned)) {
                if (!selected.contains(child.ref())
                        && feeds.spec().name().equals(child.labels().get(Marks.RECONCILER))) {
                    found.add(child);
                }
            }
        }
        return found;
    }
}
