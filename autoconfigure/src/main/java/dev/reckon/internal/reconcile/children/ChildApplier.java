package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.ChildOption;
import dev.reckon.Ref;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.cluster.Edits;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.cluster.WriteResult.Verb;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.status.Memory;
import dev.reckon.internal.view.ChildView;
import io.kubernetes.client.common.KubernetesObject;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Brings one declared child to where its declaration wants it. */
final class ChildApplier {
    /** How long the server's refusal of an intent stands. */
    private static final Duration REFUSAL_STANDS = Duration.ofMinutes(1);

    private static final int MOST_ATTEMPTS = 4;

    private final Family family;
    private final Ownership ownership;
    private final ChildFinder finder;
    private final DeclaredChild<?> child;
    private final Declaration<?> declaration;
    private final KindId kind;
    private final Ref ref;
    private @Nullable DesiredState intent;

    ChildApplier(Family family, Ownership ownership, ChildFinder finder, DeclaredChild<?> child) {
        this.family = family;
        this.ownership = ownership;
        this.finder = finder;
        this.child = child;
        this.declaration = child.declaration;
        this.kind = declaration.kind();
        this.ref = declaration.ref();
    }

    void keep() {
        StoredObject holder = family.reads().holderOf(kind, ref);
        for (int attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
            try {
                if (holder == null ? create() : ownership.isOurs(holder) ? update(holder) : contend(holder)) {
                    return;
                }
                holder = family.reads().holderOf(kind, ref);
            } catch (ApiFailure failure) {
                if (!failure.is(ApiFailure.Meaning.CONFLICT) && !failure.is(ApiFailure.Meaning.GONE)) {
                    throw failure;
                }
                holder = family.cluster().caches().readLive(kind, ref);
            }
        }
        throw new Superseded(child.key + " kept changing during the pass.");
    }

    // Each step returns false if the name's holder has changed, and must be looked at again.

    private boolean create() {
        DeclaredChild<?> unready = firstUnreadyNeed();
        if (unready != null) {
            child.settle(
                    null, new ChildStatus(ChildView.Status.HELD, "it is held back until " + unready.key + " is ready"));
            return true;
        }
        finder.rehome();
        return apply(null, false);
    }

    private boolean update(StoredObject state) {
        if (state.isDeleting()) {
            child.settle(state, ChildStatus.terminating(state));
            return true;
        }
        boolean referenced = ownership.wantsReference(ref, child.placement);
        if (referenced && !state.hasController()) {
            if (family.primary().current().isDeleting()) {
                child.settle(state, null);
                return true;
            }
            // The collector strips references to orphan, and would delete a child whose reference came back.
            family.primary().confirmAlive();
        }
        boolean keptAsItIs = declaration.mode() == Declaration.Mode.ONCE
                || (declaration.mode() == Declaration.Mode.WHILE_NEEDS_ARE_READY && firstUnreadyNeed() != null);
        // An apply removes a reference only if nothing but an apply added it.
        StoredObject marked =
                keptAsItIs || (!referenced && state.hasController()) ? finder.mend(state, child.placement) : state;
        if (keptAsItIs) {
            child.settle(marked, null);
            return true;
        }
        long appliedDigest = intent().against(marked);
        boolean met = appliedDigest == finder.previousAppliedDigest(kind, ref)
                || intent().isMetBy(marked, ownership.manager());
        if (met && !family.resync()) {
            family.writer().skip(Verb.APPLY, marked);
            child.appliedDigest = appliedDigest;
            child.settle(marked, null);
            return true;
        }
        return apply(marked, !met && declaration.options().contains(ChildOption.RECREATE));
    }

    private boolean contend(StoredObject foreign) {
        if (declaration.options().contains(ChildOption.ADOPT)
                && !foreign.isDeleting()
                && ownership.isAdoptable(foreign)
                && !hasLivingOwner(foreign)) {
            return update(foreign);
        } else if (!foreign.isDeleting() && ownership.isLeftBehind(foreign)) {
            family.primary().confirmAlive();
            family.writer().delete(foreign, true);
            return false;
        }
        // Watched by name, so that its end wakes the owner.
        family.reads().track(kind, ref);
        StoredObject labelled =
                requireNonNull(family.sources().owned().get(kind)).get(ref);
        StoredObject watched = labelled != null ? labelled : family.reads().byName(kind, ref);
        if (watched == null || !watched.uid().equals(foreign.uid()) || ownership.isOurs(watched)) {
            return false;
        }
        child.reason = "ChildNameTaken";
        child.settle(
                null,
                watched.isDeleting()
                        ? ChildStatus.terminating(watched)
                        : ChildStatus.failed(
                                "it already exists, and does not belong to this resource. Rename or remove one of the two"));
        return true;
    }

    /** A retained child is free only once its owner is gone, which can be checked for owners of our own kind. */
    private boolean hasLivingOwner(StoredObject retained) {
        KindId ownerKind = family.spec().primaryKind();
        OwnerMark marked = OwnerMark.storedOn(retained);
        if (marked == null || !marked.kind().equals(ownerKind.name())) {
            return false;
        }
        StoredObject owner = family.reads().byName(ownerKind, marked.ref());
        return owner != null && owner.uid().equals(retained.ownerUid());
    }

    private boolean apply(@Nullable StoredObject state, boolean recreate) {
        long requestDigest = intent().against(state);
        long now = family.cluster().clocks().nanos();
        long stale = now - REFUSAL_STANDS.toNanos();
        Memory.Refusal refusal = family.memory().refusal(child.key);
        if (refusal == null || refusal.requestDigest() != requestDigest || refusal.at() <= stale) {
            try {
                StoredObject applied = family.writer().apply(kind, ref, state, intent().body);
                child.appliedDigest = intent().against(applied);
                child.settle(applied, null);
                return true;
            } catch (ApiFailure failure) {
                String cause = "the API server refuses it: " + failure.explanation();
                if (failure.code() == 403 || (failure.code() == 404 && failure.is(ApiFailure.Meaning.OTHER))) {
                    // A quota, a policy or a missing namespace may pass at any time, and is no reason to stop the
                    // others.
                    return refuse(state, cause, Duration.ZERO);
                } else if (!failure.is(ApiFailure.Meaning.INVALID)) {
                    throw failure;
                } else if (state != null && recreate && family.writer().couldCreate(kind, ref, intent().body)) {
                    family.writer().delete(state, true);
                    return false;
                }
                refusal = new Memory.Refusal(
                        requestDigest, family.cluster().clocks().nanos(), cause);
                family.memory().refused(child.key, refusal, stale);
            }
        }
        return refuse(state, refusal.message(), REFUSAL_STANDS);
    }

    private boolean refuse(@Nullable StoredObject state, String cause, Duration retryAfter) {
        child.reason = "ChildRefused";
        child.retryAfter = retryAfter;
        child.settle(state != null && ownership.isOurs(state) ? state : null, ChildStatus.failed(cause));
        return true;
    }

    private @Nullable DeclaredChild<?> firstUnreadyNeed() {
        for (DeclaredChild<?> need : declaration.needs()) {
            if (!need.isReady()) {
                return need;
            }
        }
        return null;
    }

    private DesiredState intent() {
        if (intent == null) {
            KubernetesObject built = requireNonNull(
                    declaration.builder().get(), () -> "The supplier of " + child.key + " returned null.");
            JsonObject body = Edits.body(kind, ref, built);
            if (family.cluster().discovery().resource(kind).hasStatus()) {
                body.remove("status");
            }
            family.redactor().note(kind, body);
            ownership.mark(body, ref, child.placement);
            intent = new DesiredState(kind, body);
        }
        return intent;
    }
}
