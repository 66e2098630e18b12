package dev.reckon.internal.reconcile.children;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.cache.Index;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.OwnerMark;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.model.FieldSets;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes back children whose marks no longer name the primary's UID or the reconciler's name. */
public final class Reclaimer {
    private static final Logger LOG = LoggerFactory.getLogger(Reclaimer.class);
    private static final Index HEIR =
            new Index(child -> heirOf(child).map(Marks::name).stream().toList());

    private final TrackedReads reads;
    private final ReconcilerFeeds feeds;
    private final ObjectWriter writer;
    private final PrimaryWriter primary;
    private final Ownership ownership;
    private final ChildFinder finder;
    private final StoredObject owner;

    Reclaimer(TrackedReads reads, ObjectWriter writer, PrimaryWriter primary, Ownership ownership, ChildFinder finder) {
        this.reads = reads;
        this.feeds = reads.feeds();
        this.writer = writer;
        this.primary = primary;
        this.ownership = ownership;
        this.finder = finder;
        this.owner = ownership.owner();
    }

    /** Returns the name of the primary that an object with no controller would belong to after a restore. */
    public static Optional<Ref> heirOf(StoredObject child) {
        if (child.hasController() || !child.annotations().containsKey(Marks.ORDER)) {
            return Optional.empty();
        }
        Ref ref = child.ref();
        OwnerMark mark = OwnerMark.storedOn(child);
        if (mark == null) {
            // Format 1 does not name the owner. All there is to go by is a generated name that is made of the owner's.
            String prefix = child.metadataText("generateName");
            return prefix.endsWith("-")
                    ? Optional.of(new Ref(ref.namespace(), prefix.substring(0, prefix.length() - 1)))
                    : Optional.empty();
        } else if (!OwnerMark.isCopy(child)) {
            return Optional.of(mark.ref());
        }
        // It was beside its owner, and has kept its name in another namespace.
        boolean moved = Marks.name(new Ref(mark.ref().namespace(), ref.name()))
                .equals(child.annotations().get(Marks.SELF));
        return moved ? Optional.of(new Ref(ref.namespace(), mark.ref().name())) : Optional.empty();
    }

    /** Takes back what was restored with the primary, and returns it. */
    List<StoredObject> takeRestored() {
        List<StoredObject> restored = new ArrayList<>();
        feeds.owned().keySet().forEach(kind -> restored.addAll(reads.children(kind, HEIR, Marks.name(owner.ref()))));
        restored.removeIf(child -> !isRestored(child));
        if (restored.isEmpty() || owner.isDeleting()) {
            return List.of();
        }
        primary.confirmAlive();
        restored.forEach(this::take);
        return restored;
    }

    /**
     * Takes back an object that has a declared child's name, if it was that child.
     *
     * @param seenWithAnotherOwner whether an earlier pass found this very object to be someone else's
     */
    boolean takeDeclared(StoredObject holder, boolean seenWithAnotherOwner) {
        boolean replaced = holder.ownerUid() == null
                && ownership.wasApplied(holder)
                && !OwnerMark.isCopy(holder)
                && !seenWithAnotherOwner;
        if (holder.isDeleting() || !(replaced || isRestoredFromFormatOne(holder))) {
            return false;
        }
        primary.confirmAlive();
        take(holder);
        return true;
    }

    /** Moves the children's labels and fields, and the finalizer, from the reconciler's former names to its name. */
    void takeFromFormerNames() {
        List<String> former = feeds.spec().formerNames();
        if (former.isEmpty() || owner.isDeleting()) {
            return;
        }
        Set<String> managers = former.stream().map(Marks::manager).collect(Collectors.toSet());
        for (StoredObject child :
                finder.all(each -> former.contains(each.labels().getOrDefault(Marks.RECONCILER, "")))) {
            JsonObject patch = FieldSets.renamed(child, managers, ownership.manager());
            Trees.ensure(patch, "metadata", "labels").addProperty(Marks.RECONCILER, ownership.reconciler());
            writer.patch(child, patch, false);
        }
        if (primary.hasFinalizer()) {
            primary.finalizer(true);
        }
    }

    private void take(StoredObject child) {
        finder.mend(child, Placement.storedOn(child), null);
        LOG.info("{} takes back {}, which was restored or replaced.", owner, child);
    }

    private boolean isRestored(StoredObject child) {
        if (owner.uid().equals(child.ownerUid()) || child.isDeleting() || !ownership.hasOurLabel(child)) {
            return false;
        }
        OwnerMark mark = OwnerMark.storedOn(child);
        if (mark == null) {
            return !hasLivingOwner(child);
        }
        // A restore brings children first. A copy that comes to an older namesake of its owner is not that one's.
        return mark.kind().equals(owner.kind().name())
                && (!OwnerMark.isCopy(child)
                        || child.metadataText("creationTimestamp").compareTo(owner.metadataText("creationTimestamp"))
                                <= 0);
    }

    private boolean isRestoredFromFormatOne(StoredObject holder) {
        return !holder.hasController()
                && ownership.hasOurLabel(holder)
                && OwnerMark.storedOn(holder) == null
                && holder.annotations().containsKey(Marks.ORDER)
                && holder.ref().name().contains(owner.ref().name())
                && !hasLivingOwner(holder);
    }

    private boolean hasLivingOwner(StoredObject child) {
        return feeds.primary().peekAll().stream().anyMatch(each -> each.uid().equals(child.ownerUid()));
    }
}
