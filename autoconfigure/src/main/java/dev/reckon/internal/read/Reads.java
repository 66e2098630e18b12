package dev.reckon.internal.read;

import static java.util.Objects.requireNonNull;

import dev.reckon.Ref;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.cache.Index;
import dev.reckon.internal.json.KindId;
import dev.reckon.internal.json.Marks;
import dev.reckon.internal.json.Raw;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The reads of one pass. Each is tracked before it is made, so no change can slip between the two. */
public final class Reads {
    private final Sources sources;
    private final Ref reader;
    private final Set<Read> made = new HashSet<>();

    public Reads(Sources sources, Ref reader) {
        this.sources = sources;
        this.reader = reader;
    }

    public Set<Read> made() {
        return made;
    }

    public @Nullable Raw get(KindId kind, Ref ref) {
        track(kind, ref);
        Feed owned = sources.owned().get(kind);
        Raw child = owned == null ? null : owned.get(ref);
        if (child != null) {
            return child;
        }
        Feed authority = sources.authority(kind);
        return authority != null && authority.covers(ref)
                ? sources.fresh(authority).get(ref)
                : byName(kind, ref);
    }

    /** Reads one name through a watch of its own, whatever the selectors. */
    public @Nullable Raw byName(KindId kind, Ref ref) {
        track(kind, ref);
        return sources.fresh(sources.named(kind, ref)).get(ref);
    }

    /** Returns what has a child's name, as far as is known without a request. */
    public @Nullable Raw holderOf(KindId kind, Ref ref) {
        Raw labelled = requireNonNull(sources.owned().get(kind)).get(ref);
        return labelled == null && sources.isWatchedByName(kind, ref) ? byName(kind, ref) : labelled;
    }

    /** Returns the objects that name an owner. Their changes wake it without tracking. */
    public List<Raw> claiming(KindId kind, String ownerUid) {
        return requireNonNull(sources.owned().get(kind)).byIndex(Index.OWNER, ownerUid);
    }

    public List<Raw> list(KindId kind) {
        track(new Read(kind, null, Read.EVERYTHING));
        return collect(kind, Feed::list);
    }

    public List<Raw> byIndex(KindId kind, Index index, String value) {
        track(new Read(kind, index, value));
        return collect(kind, feed -> feed.byIndex(index, value));
    }

    public void track(KindId kind, Ref ref) {
        track(new Read(kind, null, ref));
    }

    private void track(Read read) {
        if (made.add(read)) {
            sources.track(reader, read);
        }
    }

    private List<Raw> collect(KindId kind, Function<Feed, List<Raw>> query) {
        List<Raw> found = query.apply(sources.fresh(sources.wide(kind)));
        Feed owned = sources.owned().get(kind);
        if (owned != null && sources.spec.selectors().containsKey(kind)) {
            Set<Ref> selected = found.stream().map(Raw::ref).collect(Collectors.toSet());
            for (Raw child : query.apply(owned)) {
                if (!selected.contains(child.ref())
                        && sources.spec.name().equals(child.labels().get(Marks.RECONCILER))) {
                    found.add(child);
                }
            }
        }
        return found;
    }
}
