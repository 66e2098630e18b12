package dev.reckon.internal.reconcile.reads;

import static java.util.Objects.requireNonNull;

import dev.reckon.Ref;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.cache.Index;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The reads of one pass. Each is tracked before it is made, so no change can slip between the two. */
public final class TrackedReads {
    private final ReconcilerFeeds feeds;
    private final Ref reader;
    private final Set<Dependency> made;
    // The kinds of children that this pass has had watched, and of several versions of one, the last.
    private final Map<KindId, Feed> onDemand = new HashMap<>(0);
    private final List<KindId> searched = new ArrayList<>(0);
    // The kinds that this pass has found absent.
    private final Set<KindId> missed = new HashSet<>(0);
    private boolean tolerant;
    // Its children are taken to be in no forbidden namespace but this one. Empty if they may be anywhere.
    private String home;

    public TrackedReads(ReconcilerFeeds feeds, Ref reader) {
        this(feeds, reader, new HashSet<>());
    }

    private TrackedReads(ReconcilerFeeds feeds, Ref reader, Set<Dependency> made) {
        this.made = made;
        this.feeds = feeds;
        this.reader = reader;
        this.home = reader.namespace();
    }

    public ReconcilerFeeds feeds() {
        return feeds;
    }

    public Set<Dependency> made() {
        return made;
    }

    /** Returns the reads of the same pass in another cluster. They count among those that this has made. */
    public TrackedReads elsewhere(ReconcilerFeeds other) {
        TrackedReads reads = new TrackedReads(other, reader, made);
        reads.tolerant = tolerant;
        return reads;
    }

    /** Returns the feed of a kind of children, if it is open from the start or this pass has had it opened. */
    public @Nullable Feed childFeed(KindId kind) {
        Feed fixed = feeds.owned().get(kind);
        return fixed != null ? fixed : onDemand.get(kind);
    }

    /**
     * Has the children of one more kind watched for this primary, and waits for them. It throws if they cannot be
     * listed.
     */
    public void watchChildren(KindId kind) {
        track(new Dependency(kind, null, Dependency.CHILDREN));
        Feed feed = feeds.openChildren(kind);
        read(kind, feed, true, () -> feed.byIndex(Index.OWNER, "", home));
        onDemand.put(kind, feed);
        Predicate<KindId> same = other -> other.is(kind.group(), kind.name());
        if (feeds.owned().keySet().stream().noneMatch(same)) {
            searched.removeIf(same);
            searched.add(kind);
        }
    }

    /** Returns the kinds of children that can be looked for, each in one version. */
    public List<KindId> searchable() {
        List<KindId> kinds = feeds.searchable();
        kinds.addAll(searched);
        return kinds;
    }

    public @Nullable StoredObject get(KindId kind, Ref ref) {
        track(kind, ref);
        StoredObject child = child(kind, ref);
        if (child != null) {
            return child;
        }
        Feed authority = feeds.authority(kind);
        return authority != null && authority.covers(ref)
                ? one(kind, authority, ref, mayLack(kind))
                : byName(kind, ref);
    }

    /** Lets reads of an absent kind find nothing from now on, as they must in a clean-up. */
    public void tolerateAbsence() {
        tolerant = true;
    }

    /** Makes a namespace that cannot be seen fail the reads of children from now on. */
    public void expectChildrenAnywhere() {
        home = "";
    }

    /** Returns whether a namespace is forbidden, and is taken to have none of its children. */
    public boolean passesOver(KindId kind, String namespace) {
        return !home.isEmpty()
                && !home.equals(namespace)
                && requireNonNull(childFeed(kind)).isForbidden(namespace);
    }

    public boolean serves(KindId kind) {
        track(new Dependency(kind, null, Dependency.SERVED));
        if (feeds.spec().ownsAnyKind() && childFeed(kind) == null) {
            watchChildren(kind);
        }
        Feed feed = onDemand.containsKey(kind) ? onDemand.get(kind) : feeds.probe(kind);
        return !read(kind, feed, true, () -> {
                    feed.byIndex(Index.OWNER, "", reader.namespace());
                    return List.of(kind);
                })
                .isEmpty();
    }

    /** Throws if a kind of children is absent. If it has just come, the pass starts over, as it has not seen them. */
    public void requireServed(KindId kind) {
        Feed feed = requireNonNull(childFeed(kind));
        if (feed.absence() != null || missed.contains(kind)) {
            track(new Dependency(kind, null, Dependency.SERVED));
            feed.awaitServed();
            if (!feed.peekAll().isEmpty()) {
                throw new Superseded(kind.name() + " is served now.");
            }
            missed.remove(kind);
        }
    }

    /** Returns the labelled object of a name, of a kind of children. */
    public @Nullable StoredObject child(KindId kind, Ref ref) {
        Feed feed = childFeed(kind);
        return feed == null ? null : one(kind, feed, ref, true);
    }

    /** Returns the labelled objects under a value, of a kind of children. It is not tracked. */
    public List<StoredObject> children(KindId kind, Index index, String value) {
        Feed feed = requireNonNull(childFeed(kind));
        return read(kind, feed, true, () -> feed.byIndex(index, value, home));
    }

    /** Reads one name through a watch of its own, whatever the selectors. */
    public @Nullable StoredObject byName(KindId kind, Ref ref) {
        track(kind, ref);
        return one(kind, feeds.named(kind, ref), ref, mayLack(kind));
    }

    /** Returns what has a child's name, as far as is known without a request. */
    public @Nullable StoredObject holderOf(KindId kind, Ref ref) {
        StoredObject labelled = child(kind, ref);
        return labelled == null && feeds.isWatchedByName(kind, ref) ? byName(kind, ref) : labelled;
    }

    /** Returns the objects that name an owner. Their changes wake it without tracking. */
    public List<StoredObject> claiming(KindId kind, String ownerUid) {
        return children(kind, Index.OWNER, ownerUid);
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

    private boolean mayLack(KindId kind) {
        return tolerant || (!feeds.isRemote() && feeds.spec().isOptional(kind.whole()));
    }

    private @Nullable StoredObject one(KindId kind, Feed feed, Ref ref, boolean mayLack) {
        List<StoredObject> found = read(kind, feed, mayLack, () -> {
            StoredObject object = feed.get(ref);
            return object == null ? List.of() : List.of(object);
        });
        return found.isEmpty() ? null : found.get(0);
    }

    private <T> List<T> read(KindId kind, Feed feed, boolean mayLack, Supplier<List<T>> query) {
        try {
            if (feed.absence() == null) {
                return query.get();
            }
        } catch (ApiFailure failure) {
            if (feed.absence() == null) {
                throw failure;
            }
        }
        // Tracked before the last look, so that the kind cannot come in between.
        track(new Dependency(kind, null, Dependency.SERVED));
        ApiFailure absence = feed.absence();
        if (absence == null) {
            return query.get();
        } else if (!mayLack) {
            throw absence;
        }
        missed.add(kind);
        return new ArrayList<>();
    }

    public void track(Dependency read) {
        if (made.add(feeds.isRemote() ? read.in(feeds) : read)) {
            feeds.track(reader, read);
        }
    }

    private List<StoredObject> collect(KindId kind, Function<Feed, List<StoredObject>> query) {
        if (feeds.isRemote()) {
            track(new Dependency(kind, null, Dependency.WIDE));
        }
        Feed wide = feeds.wide(kind);
        List<StoredObject> found = read(kind, wide, mayLack(kind), () -> query.apply(wide));
        Feed owned = feeds.owned().get(kind);
        if (owned != null && feeds.spec().selectors().containsKey(kind)) {
            Set<Ref> selected = found.stream().map(StoredObject::ref).collect(Collectors.toSet());
            for (StoredObject child : read(kind, owned, true, () -> query.apply(owned))) {
                if (!selected.contains(child.ref())
                        && feeds.spec().name().equals(child.labels().get(Marks.RECONCILER))) {
                    found.add(child);
                }
            }
        }
        return found;
    }
}
