package dev.reckon.internal.reconcile.children;

import dev.reckon.ChildOption;
import dev.reckon.internal.cache.Caches;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.decide.ChildStatus;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.status.PrimaryWriter;

/** Brings declared children to where their declarations want them. */
final class ChildApplier {
    private static final int MOST_ATTEMPTS = 5;

    private final Caches caches;
    private final TrackedReads reads;
    private final PrimaryWriter primary;
    private final Ownership ownership;
    private final ChildFinder finder;
    private final NeedsTracker needs;
    private final NameClash clash;
    private final ChildWriter writer;
    private final JobRuns jobs;

    ChildApplier(
            Caches caches,
            TrackedReads reads,
            PrimaryWriter primary,
            Ownership ownership,
            ChildFinder finder,
            NeedsTracker needs,
            NameClash clash,
            ChildWriter writer,
            JobRuns jobs) {
        this.jobs = jobs;
        this.caches = caches;
        this.reads = reads;
        this.primary = primary;
        this.ownership = ownership;
        this.finder = finder;
        this.needs = needs;
        this.clash = clash;
        this.writer = writer;
    }

    void reconcile(DeclaredChild<?> child) {
        StoredObject holder = reads.holderOf(child.kind, child.ref);
        for (int attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
            try {
                if (jobs.settleIfOver(child, holder)) {
                    return;
                } else if (holder == null
                        ? create(child)
                        : ownership.isOurs(holder) ? update(child, holder) : contend(child, holder)) {
                    jobs.note(child);
                    return;
                }
                holder = reads.holderOf(child.kind, child.ref);
            } catch (ApiFailure failure) {
                if (!failure.is(ApiFailure.Meaning.CONFLICT) && !failure.is(ApiFailure.Meaning.GONE)) {
                    throw failure;
                }
                holder = caches.readLive(child.kind, child.ref);
            }
        }
        throw new Superseded(child + " kept changing during the pass.");
    }

    // Each step returns false if the object under the child's name has changed, and must be looked at again.

    private boolean create(DeclaredChild<?> child) {
        DeclaredChild<?> unready = child.firstObstacle();
        if (unready != null) {
            child.settle(null, ChildStatus.held("it", unready));
            return true;
        }
        try {
            reads.requireServed(child.kind);
        } catch (ApiFailure failure) {
            if (!failure.is(ApiFailure.Meaning.UNSERVED)) {
                throw failure;
            }
            // The kind's watch tells when it comes.
            child.fail("ChildRefused", null, ChildStatus.failed(failure.explanation()), null);
            return true;
        }
        finder.rehome();
        return writer.apply(child, null, needs.whenWritten(child, null));
    }

    private boolean contend(DeclaredChild<?> child, StoredObject foreign) {
        return switch (clash.resolve(child, foreign)) {
            case ADOPT -> update(child, foreign);
            case LOOK_AGAIN -> false;
            case GIVE_UP -> true;
        };
    }

    private boolean update(DeclaredChild<?> child, StoredObject state) {
        if (state.isDeleting()) {
            child.settle(state, ChildStatus.terminating(state));
            return true;
        }
        boolean referenced = ownership.wantsReference(child.ref, child.placement);
        if (referenced && !state.hasController()) {
            if (primary.current().isDeleting()) {
                child.settle(state, null);
                return true;
            }
            // The collector strips references to orphan, and would delete a child whose reference came back.
            primary.confirmAlive();
        }
        if (child.declaration.isNeverUpdated()) {
            child.settle(finder.mend(state, child.placement, null), null);
            return true;
        }
        DeclaredChild<?> unmet = needs.firstUnmet(child, state);
        DeclaredChild<?> awaited = unmet == null && (child.has(ChildOption.FREEZE) || !child.isBuildable())
                ? child.firstUnreadyNeed()
                : unmet;
        if (awaited != null) {
            hold(child, state, awaited, unmet != null);
            return true;
        }
        // An apply cannot remove a reference or a mark that a patch has added.
        boolean surplus = (!referenced && state.hasController())
                || (!child.placement.retain() && Placement.storedOn(state).retain());
        StoredObject marked = surplus ? finder.mend(state, child.placement, null) : state;
        return writer.apply(child, marked, needs.whenWritten(child, marked));
    }

    private void hold(DeclaredChild<?> child, StoredObject state, DeclaredChild<?> awaited, boolean isNew) {
        // What comes after it must not take its old state for the new one.
        boolean outdated = child.isBuildable() ? !writer.isApplied(child, state) : isNew;
        Placement placement = child.placement.withOrder(
                Math.max(child.placement.order(), Placement.storedOn(state).order()));
        child.hold();
        child.settle(
                finder.mend(state, placement, needs.whileHeld(child, state)),
                outdated ? ChildStatus.held("its update", awaited) : null);
    }
}
