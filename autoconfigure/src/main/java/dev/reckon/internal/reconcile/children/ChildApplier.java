package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNull;

import dev.reckon.ChildOption;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.cluster.WriteResult.Verb;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.view.ChildView;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Brings declared children to where their declarations want them. */
final class ChildApplier {
    private static final int MOST_ATTEMPTS = 4;

    private final KubeCluster cluster;
    private final TrackedReads reads;
    private final ObjectWriter writer;
    private final PrimaryWriter primary;
    private final Ownership ownership;
    private final ChildFinder finder;
    private final ApplyMemo memo;

    ChildApplier(
            KubeCluster cluster,
            TrackedReads reads,
            ObjectWriter writer,
            PrimaryWriter primary,
            Ownership ownership,
            ChildFinder finder,
            ApplyMemo memo) {
        this.cluster = cluster;
        this.reads = reads;
        this.writer = writer;
        this.primary = primary;
        this.ownership = ownership;
        this.finder = finder;
        this.memo = memo;
    }

    void reconcile(DeclaredChild<?> child) {
        StoredObject holder = reads.holderOf(child.kind, child.ref);
        for (int attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
            try {
                if (holder == null
                        ? create(child)
                        : ownership.isOurs(holder) ? update(child, holder) : contend(child, holder)) {
                    return;
                }
                holder = reads.holderOf(child.kind, child.ref);
            } catch (ApiFailure failure) {
                if (!failure.is(ApiFailure.Meaning.CONFLICT) && !failure.is(ApiFailure.Meaning.GONE)) {
                    throw failure;
                }
                holder = cluster.caches().readLive(child.kind, child.ref);
            }
        }
        throw new Superseded(child + " kept changing during the pass.");
    }

    // Each step returns false if the object under the child's name has changed, and must be looked at again.

    private boolean create(DeclaredChild<?> child) {
        DeclaredChild<?> unready = child.firstUnreadyNeed();
        if (unready != null) {
            child.settle(
                    null, new ChildStatus(ChildView.Status.HELD, "it is held back until " + unready + " is ready"));
            return true;
        }
        finder.rehome();
        return apply(child, null, false);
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
        Declaration.Mode mode = child.declaration.mode();
        boolean keptAsItIs = mode == Declaration.Mode.ONCE
                || (mode == Declaration.Mode.WHILE_NEEDS_ARE_READY && child.firstUnreadyNeed() != null);
        // An apply removes a reference only if nothing but an apply added it.
        StoredObject marked =
                keptAsItIs || (!referenced && state.hasController()) ? finder.mend(state, child.placement) : state;
        if (keptAsItIs) {
            child.settle(marked, null);
            return true;
        }
        long digest = child.desired().against(marked);
        boolean met = memo.isApplied(child.key, digest) || child.desired().isMetBy(marked, ownership.manager());
        if (met && !memo.isResync()) {
            writer.skip(Verb.APPLY, marked);
            memo.applied(child.key, digest);
            child.settle(marked, null);
            return true;
        }
        return apply(child, marked, !met && child.has(ChildOption.RECREATE));
    }

    private boolean contend(DeclaredChild<?> child, StoredObject foreign) {
        if (child.has(ChildOption.ADOPT)
                && !foreign.isDeleting()
                && ownership.isAdoptable(foreign)
                && !hasLivingOwner(foreign)) {
            return update(child, foreign);
        } else if (!foreign.isDeleting() && ownership.isLeftBehind(foreign)) {
            primary.confirmAlive();
            writer.delete(foreign, true);
            return false;
        }
        // Watched by name, so that its end wakes the owner.
        reads.track(child.kind, child.ref);
        StoredObject labelled =
                requireNonNull(reads.feeds().owned().get(child.kind)).get(child.ref);
        StoredObject watched = labelled != null ? labelled : reads.byName(child.kind, child.ref);
        if (watched == null || !watched.uid().equals(foreign.uid()) || ownership.isOurs(watched)) {
            return false;
        }
        child.fail(
                "ChildNameTaken",
                null,
                watched.isDeleting()
                        ? ChildStatus.terminating(watched)
                        : ChildStatus.failed(
                                "it already exists, and does not belong to this resource. Rename or remove one of the two"),
                null);
        return true;
    }

    /** A retained child is free only once its owner is gone, which can be checked for owners of our own kind. */
    private boolean hasLivingOwner(StoredObject retained) {
        KindId ownerKind = ownership.owner().kind();
        OwnerMark marked = OwnerMark.storedOn(retained);
        if (marked == null || !marked.kind().equals(ownerKind.name())) {
            return false;
        }
        StoredObject owner = reads.byName(ownerKind, marked.ref());
        return owner != null && owner.uid().equals(retained.ownerUid());
    }

    private boolean apply(DeclaredChild<?> child, @Nullable StoredObject state, boolean recreate) {
        DesiredState desired = child.desired();
        String refusal = memo.refusal(child.key, desired.against(state));
        if (refusal == null) {
            try {
                StoredObject applied = writer.apply(child.kind, child.ref, state, desired.body);
                memo.applied(child.key, desired.against(applied));
                child.settle(applied, null);
                return true;
            } catch (ApiFailure failure) {
                refusal = "the API server refuses it: " + failure.explanation();
                if (failure.code() == 403 || (failure.code() == 404 && failure.is(ApiFailure.Meaning.OTHER))) {
                    // A quota, a policy or a missing namespace may pass at any time, and is no reason to stop the
                    // others.
                    return refuse(child, state, refusal, Duration.ZERO);
                } else if (!failure.is(ApiFailure.Meaning.INVALID)) {
                    throw failure;
                } else if (state != null && recreate && writer.couldCreate(child.kind, child.ref, desired.body)) {
                    writer.delete(state, true);
                    return false;
                }
                memo.refused(child.key, desired.against(state), refusal);
            }
        }
        return refuse(child, state, refusal, ApplyMemo.REFUSAL_STANDS);
    }

    private boolean refuse(DeclaredChild<?> child, @Nullable StoredObject state, String cause, Duration retryAfter) {
        child.fail(
                "ChildRefused",
                state != null && ownership.isOurs(state) ? state : null,
                ChildStatus.failed(cause),
                retryAfter);
        return true;
    }
}
