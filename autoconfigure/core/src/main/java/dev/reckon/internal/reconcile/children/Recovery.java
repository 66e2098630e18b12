package dev.reckon.internal.reconcile.children;

import dev.reckon.Ref;
import dev.reckon.internal.cache.Caches;
import dev.reckon.internal.cache.Index;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Needs;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.inventory.OnceChildren;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.record.Migration;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Brings back children that the watches have lost sight of: those that lost their labels, were restored from a backup,
 * have the label of another shard, or were made under a former name of the reconciler.
 */
final class Recovery {
    private static final Index HEIR =
            new Index(child -> Migration.heirOf(child).map(Marks::name).stream().toList());

    private final Caches caches;
    private final TrackedReads reads;
    private final ReconcilerFeeds feeds;
    private final PrimaryWriter primary;
    private final Ownership ownership;
    private final StoredObject owner;
    private final ChildFinder finder;
    private final ChildExecutor executor;
    private final OnceChildren once;
    private Set<KindId> unsearched;
    private boolean rehomed;
    private boolean listedForTeardown;

    Recovery(
            Site site,
            PrimaryWriter primary,
            ChildFinder finder,
            ChildExecutor executor,
            OnceChildren once,
            ChildMemo.Searches searches) {
        this.caches = site.cluster().caches();
        this.reads = site.reads();
        this.feeds = reads.feeds();
        this.primary = primary;
        this.ownership = site.ownership();
        this.owner = ownership.owner();
        this.finder = finder;
        this.executor = executor;
        this.once = once;
        this.unsearched = searches.unsearched();
        this.rehomed = searches.rehomed();
        this.listedForTeardown = searches.listedForTeardown();
    }

    ChildMemo.Searches searches() {
        ChildMemo.Searches searches = new ChildMemo.Searches(unsearched, rehomed, listedForTeardown);
        // Most resources have none, and can share one object.
        return searches.equals(ChildMemo.Searches.NONE) ? ChildMemo.Searches.NONE : searches;
    }

    /** Does what has to precede the reconciler, and returns the children that were restored with the primary. */
    List<StoredObject> beforePass(List<StoredObject> vanished, boolean resync) {
        vanished.stream().filter(child -> reads.childFeed(child.kind()) != null).forEach(this::recover);
        rehomed &= !resync;
        if (feeds.shard().isOneOfSeveral() && (resync || finder.all().isEmpty())) {
            rehome();
        }
        if (owner.isDeleting()) {
            return List.of();
        }
        takeFromFormerNames();
        List<StoredObject> restored = new ArrayList<>();
        reads.searchable().forEach(kind -> restored.addAll(reads.children(kind, HEIR, Marks.name(owner.ref()))));
        restored.removeIf(
                child -> !ownership.isRestored(child) && !Migration.isRestored(child, ownership, finder::isPrimary));
        migrate();
        return takeBack(restored);
    }

    /** Gives the children of earlier releases today's marks. */
    void migrate() {
        List<StoredObject> old = finder.all(Migration::isDue);
        if (!old.isEmpty()) {
            List<StoredObject> siblings = finder.all();
            old.forEach(child -> executor.migrate(child, siblings));
        }
    }

    /** Takes back a restored child that only its declaration ties to this primary. */
    void beforeDeclaration(KindId kind, Ref ref) {
        StoredObject holder = reads.holderOf(kind, ref);
        if (holder != null && !owner.isDeleting() && Migration.isRestored(holder, ownership, finder::isPrimary)) {
            takeBack(List.of(holder));
        }
    }

    /**
     * Starts the pass over if a child was out of sight. A reconciler calls {@code create} after it has counted its
     * children, and would then make one too many.
     */
    void beforeCreate(KindId kind, Ref ref, Supplier<@Nullable StoredObject> vanishedMeanwhile) {
        for (StoredObject child = vanishedMeanwhile.get(); child != null; child = vanishedMeanwhile.get()) {
            startOverIf(
                    reads.childFeed(child.kind()) != null && !caches.isBuried(child) && recover(child),
                    "lost a label during the pass");
        }
        reads.requireServed(kind);
        // The count passed over the namespaces that are forbidden, so this throws for those.
        reads.child(kind, ref);
        rehome();
        if (unsearched.contains(kind)) {
            List<StoredObject> unlabelled = feeds.unlabelled().of(kind, ref.namespace(), owner.uid()).stream()
                    .map(name -> caches.readLive(kind, name))
                    .filter(object -> object != null
                            && ownership.isOurs(object)
                            && !object.labels().containsKey(Marks.RECONCILER))
                    .toList();
            unlabelled.forEach(executor::relabel);
            unsearched = unsearched.stream().filter(each -> !each.equals(kind)).collect(Collectors.toUnmodifiableSet());
            startOverIf(!unlabelled.isEmpty(), "had no label");
        }
    }

    /**
     * Mends the undeclared children that have lost their owner reference, which would make the primary's deletion look
     * like an orphaning. Someone may have taken it from one that may hold data in order to keep that.
     */
    void retie(Predicate<ObjectKey> isDeclared) {
        for (StoredObject child : finder.all(each -> !each.hasController()
                && !isDeclared.test(each.key())
                && ownership.isStripped(each)
                && !each.isDeleting())) {
            primary.confirmAlive(false);
            Existing existing = new Existing(child);
            executor.mend(
                    child, existing.stake().mayBeData() ? existing.placement().retained() : existing.placement(), null);
        }
    }

    /** Lists once from the server, as the watches may not show yet that the collector has stripped the references. */
    void beforeTeardown() {
        if (!listedForTeardown) {
            // Only a child that another shard labelled can be where no watch shows one.
            Set<String> namespaces = finder.all().stream()
                    .map(child -> child.ref().namespace())
                    .collect(Collectors.toCollection(HashSet::new));
            namespaces.add(owner.ref().namespace());
            finder.listLive(namespace -> feeds.shard().isOneOfSeveral() || namespaces.contains(namespace))
                    .forEach(executor::relabel);
            listedForTeardown = true;
        }
    }

    /** Takes over the children of a primary that moved here from another shard, and starts the pass over if it did. */
    void rehome() {
        if (feeds.shard().isOneOfSeveral() && !rehomed) {
            List<StoredObject> strays = finder.listLive(namespace -> true).stream()
                    .filter(feeds.shard()::misses)
                    .toList();
            strays.forEach(executor::relabel);
            rehomed = true;
            startOverIf(!strays.isEmpty(), "have moved here from another shard");
        }
    }

    /** Looks whether a child that left its watch was deleted, and returns true if it had only lost its marks. */
    private boolean recover(StoredObject vanished) {
        StoredObject live = caches.readLive(vanished.kind(), vanished.ref());
        boolean replaced = live != null && ownership.hasLostAllMarks(vanished, live);
        if (live == null || !(replaced || ownership.isOurs(live))) {
            return false;
        } else if (feeds.shard().misses(live)) {
            // Another shard may have taken it with its owner, of whose move our watch has not told yet.
            caches.readLive(owner.kind(), owner.ref());
            startOverIf(feeds.primary().peek(owner.ref()) == null, "have moved to another shard");
        }
        if (replaced) {
            primary.confirmAlive(false);
            executor.mend(live, Placement.storedOn(vanished), Needs.storedOn(vanished));
        } else {
            executor.relabel(live);
        }
        return true;
    }

    /** Returns the children as they were before they got their references back. */
    private List<StoredObject> takeBack(List<StoredObject> restored) {
        if (restored.isEmpty()) {
            return restored;
        }
        primary.confirmAlive(false);
        once.inherit(restored);
        List<StoredObject> siblings =
                Stream.concat(finder.all().stream(), restored.stream()).toList();
        restored.forEach(child -> executor.adopt(Migration.isDue(child) ? executor.migrate(child, siblings) : child));
        return restored;
    }

    private void takeFromFormerNames() {
        List<String> former = feeds.spec().formerNames();
        if (!former.isEmpty()) {
            Set<String> managers = former.stream().map(Marks::manager).collect(Collectors.toSet());
            finder.all(child -> former.contains(child.labels().getOrDefault(Marks.RECONCILER, "")))
                    .forEach(child -> executor.rename(child, managers));
            if (primary.hasFinalizer()) {
                primary.finalizer(true);
            }
        }
    }

    private void startOverIf(boolean miscounted, String what) {
        if (miscounted) {
            throw new Superseded("Children of " + owner + " " + what + ".");
        }
    }
}
