package dev.reckon.internal.reconcile.entries;

import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.cache.Index;
import dev.reckon.internal.client.Scope;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.Selection;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.Dependency;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.record.StoredRecord;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the entries that a primary has, and tells them from those of another primary with the same key. It only reads.
 */
final class EntryFinder {
    private final KubeCluster cluster;
    private final TrackedReads reads;
    private final ReconcilerFeeds feeds;
    private final StoredObject primary;

    EntryFinder(KubeCluster cluster, TrackedReads reads, StoredObject primary) {
        this.cluster = cluster;
        this.reads = reads;
        this.feeds = reads.feeds();
        this.primary = primary;
    }

    /** Returns the cached objects that have an entry. From then on, a change to such an object causes a pass. */
    List<StoredObject> cached(EntryClaim claim) {
        EntryKey key = claim.key();
        Index index = feeds.index(
                key.kind(),
                key.list() + key.fields().keySet() + (claim.isAnywhere() ? " anywhere" : ""),
                object -> key.itemsOf(object).asList().stream()
                        .map(item -> (claim.isAnywhere() ? "" : object.ref().namespace() + " ") + key.valuesOf(item))
                        .toList());
        return reads.byIndex(key.kind(), index, claim.id());
    }

    /** Returns whether an object can have an entry and yet be in no cache. */
    boolean mayMiss(KindId kind) {
        return feeds.spec().selectors().containsKey(kind);
    }

    List<StoredObject> live(EntryClaim claim) {
        EntryKey key = claim.key();
        List<Scope> scopes = claim.isAnywhere()
                ? cluster.caches().scopes(key.kind(), Selection.ALL)
                : List.of(new Scope(claim.namespace(), LabelSelector.ALL, ""));
        Predicate<StoredObject> hasEntry =
                object -> !key.oursAmong(key.itemsOf(object), List.of()).isEmpty();
        return scopes.stream()
                .flatMap(scope -> cluster.caches().search(key.kind(), scope, hasEntry).stream())
                .toList();
    }

    /**
     * Returns the test for the entries that another primary may want. A key that does not name its primary is shared,
     * and each would otherwise remove the entries of the others. So each notes what it declares, and that it has
     * declared all, as dependencies, which last until its next pass has ended.
     */
    Predicate<Ref> wantedByOthers(EntryClaim claim, List<Ref> declared) {
        EntryKey key = claim.key();
        if (others(claim.isAnywhere() ? List.of(key) : claim.covering()).isEmpty()) {
            return object -> false;
        }
        declared.forEach(object -> reads.track(mark(key, object)));
        reads.track(mark(key, claim));
        return object -> {
            List<EntryClaim> covering = new EntryClaim(key, object.namespace()).covering();
            Set<Ref> unknown = others(covering);
            if (!Collections.disjoint(feeds.readersOf(mark(key, object)), unknown)) {
                return true;
            }
            covering.forEach(each -> unknown.removeAll(feeds.readersOf(mark(key, each))));
            return !unknown.isEmpty();
        };
    }

    /**
     * Returns the keys that some primary has claimed, and that have all of one key's fields and more. Their items are
     * not that key's.
     */
    List<EntryKey> narrower(EntryClaim claim) {
        Index index = feeds.index(
                feeds.spec().primaryKind(),
                "broader claims",
                object -> claimsOf(object).stream()
                        .flatMap(each -> each.key().broader().stream()
                                .map(key -> new EntryClaim(key, each.namespace()).toString()))
                        .toList());
        return claim.covering().stream()
                .flatMap(each -> feeds.primary().byIndex(index, each.toString()).stream())
                .flatMap(object -> claimsOf(object).stream())
                .filter(other -> (other.isAnywhere() || other.namespace().equals(claim.namespace()))
                        && other.key().broader().contains(claim.key()))
                .map(EntryClaim::key)
                .toList();
    }

    /** Returns the other primaries that have one of some claims, or any claim to one of some keys. */
    private Set<Ref> others(List<?> claimsOrKeys) {
        Index claimants = feeds.index(
                feeds.spec().primaryKind(),
                "claimants",
                object -> claimsOf(object).stream()
                        .flatMap(
                                claim -> Stream.of(claim.toString(), claim.key().toString()))
                        .distinct()
                        .toList());
        return claimsOrKeys.stream()
                .flatMap(each -> feeds.primary().byIndex(claimants, each.toString()).stream())
                .filter(other -> !other.isDeleting() && !other.ref().equals(primary.ref()))
                .map(StoredObject::ref)
                .collect(Collectors.toCollection(HashSet::new));
    }

    /** A forged claim can only keep an entry, so it needs no signature here. */
    private Set<EntryClaim> claimsOf(StoredObject object) {
        try {
            return EntryClaim.parse(
                    new StoredRecord(object, feeds.spec().names(), true)
                            .claimed()
                            .get(NoteId.ENTRIES),
                    feeds.spec());
        } catch (TerminalException forged) {
            return Set.of();
        }
    }

    private static Dependency mark(EntryKey key, Object what) {
        return new Dependency(key.kind(), null, List.of(key, what));
    }
}
