package dev.reckon.internal.reconcile.children;

import dev.reckon.ChildOption;
import dev.reckon.Ref;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.ChildStatus;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Gate;
import dev.reckon.internal.decide.Mode;
import dev.reckon.internal.decide.Needs;
import dev.reckon.internal.decide.OwnerMark;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.decide.Question;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.decide.Workloads;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides the next step for a declared child. */
public final class ChildRules {
    private static final String FOREIGN = "does not belong to this resource";
    private static final Duration UNWATCHED = Duration.ofSeconds(1);

    private final Ownership ownership;
    private final ChildMarks marks;
    private final Ref primary;
    private final boolean staged;

    /** @param staged whether restarts have to take their turns, as the primary's owner has not asked for them */
    public ChildRules(Ownership ownership, ChildMarks marks, boolean staged) {
        this.staged = staged;

        this.ownership = ownership;
        this.marks = marks;
        this.primary = ownership.owner().ref();
    }

    public Decision decide(Wanted child, Found found) {
        StoredObject holder = found.holder();
        if (found.ended() != null) {
            return found.ended();
        } else if (holder == null) {
            return create(child, found);
        }
        return ownership.isOurs(holder) ? update(child, holder, found) : contend(child, holder, found);
    }

    private static Decision create(Wanted child, Found found) {
        // Nothing is put in a declared Namespace that turns out to be someone else's.
        ObjectKey awaited = child.awaited();
        Found.Refusal refusal = found.learnt().refusal();
        if (awaited != null) {
            return new Decision.Hold(Why.CREATION_HELD.of(awaited));
        }
        return refusal != null ? refuse(refusal) : new Decision.Create(Why.MISSING.of());
    }

    private Decision update(Wanted child, StoredObject state, Found found) {
        if (state.isDeleting()) {
            return new Decision.Hold(Why.TERMINATING.of(ChildStatus.holders(state)));
        } else if (state.hasController() || !ownership.wantsReference(child.ref(), child.placement())) {
            return write(child, state, found);
        }
        // With --cascade=orphan, the garbage collector strips the child's owner reference. If we put the reference
        // back while the primary is being deleted, the collector would delete the child.
        return ownership.owner().isDeleting()
                ? new Decision.Hold(Why.IN_ORDER.of())
                : found.ifPrimaryIsAlive(() -> write(child, state, found));
    }

    private Decision write(Wanted child, StoredObject state, Found found) {
        Placement placement = child.placement();
        if (child.mode().isNeverUpdated()) {
            return afterMending(
                    state,
                    placement,
                    child.mode() == Mode.MEMBER ? found.needs() : null,
                    found,
                    new Decision.Hold(Why.IN_ORDER.of()));
        } else if (child.regrants() && !placement.retain()) {
            // A role cannot be changed, and the old one is withdrawn even if the new one cannot be granted yet.
            Decision judged = Gate.judge(new Existing(state, placement), Gate.Motive.REGRANTED.of());
            return found.ifPrimaryIsCurrent(() -> judged);
        }
        ObjectKey unmet = firstUnmetNeed(child, state);
        ObjectKey awaited = unmet == null && !child.isBuildable() ? child.firstUnreadyNeed() : unmet;
        // An update of a binding may withdraw a grant, which waits for no other child.
        if (awaited != null && !(Stake.isGrant(state.kind()) && child.isBuildable())) {
            // An outdated child must not count as ready, or the children that come after it would be written before it
            // is.
            boolean outdated = child.isBuildable() ? !found.applied() : unmet != null;
            return afterMending(
                    state,
                    placement.withOrder(Math.max(
                            placement.order(), Placement.storedOn(state).order())),
                    unmet == null ? Needs.storedOn(state) : needsMetSoFar(child, state),
                    found,
                    new Decision.Hold((outdated ? Why.UPDATE_HELD : Why.NOT_COMPARED).of(awaited)));
        }
        Found.Refusal refusal = found.learnt().refusal();
        Decision next;
        if (refusal != null) {
            next = recreate(child, state, found, refusal);
        } else if (found.applied() && !found.resync() && !marks.areOutdated(state, placement, found.needs())) {
            next = new Decision.Hold(Why.IN_ORDER.of());
        } else if (staged && !found.applied() && Workloads.runsPods(state)) {
            next = found.given(
                    Question.MAY_WRITE_NOW,
                    answer -> answer == Question.Answer.YES
                            ? new Decision.Apply(Why.DIFFERS.of())
                            : new Decision.Hold(Why.RESTART_QUEUED.of()));
        } else {
            next = new Decision.Apply(Why.DIFFERS.of());
        }
        Placement stored = Placement.storedOn(state);
        // An apply cannot remove a reference or a mark that a patch has added. And a consent that is withdrawn must not
        // stay on the child for as long as its apply is refused.
        boolean surplus = (state.hasController() && !ownership.wantsReference(child.ref(), placement))
                || (!placement.retain() && stored.retain())
                || state.annotations().containsKey(Marks.LEFT)
                || (!(next instanceof Decision.Apply) && stored.allowsMoreThan(placement));
        return surplus ? afterMending(state, placement, null, found, next) : next;
    }

    private Decision afterMending(
            StoredObject state, Placement placement, @Nullable Needs needs, Found found, Decision then) {
        return found.learnt().mended() || marks.mend(state, placement, needs).isEmpty()
                ? then
                : new Decision.Mend(placement, needs, Why.MARKS_DIFFER.of());
    }

    private Decision recreate(Wanted child, StoredObject state, Found found, Found.Refusal refusal) {
        Found.InvalidUpdate update = refusal.update();
        if (update == null || found.applied() || !child.has(ChildOption.RECREATE)) {
            return refuse(refusal);
        }
        return found.given(Question.COULD_BE_CREATED, answer -> {
            if (answer != Question.Answer.YES) {
                return refuse(refusal);
            }
            // RETAIN may be new in this declaration. The server refused the apply, so the stored child does not show it
            // yet.
            Existing existing =
                    Placement.storedOn(state).retain() ? new Existing(state) : new Existing(state, child.placement());
            Decision judged = Gate.judge(
                    existing,
                    Gate.Motive.RECREATED.of(update.explanation()),
                    child.has(ChildOption.DISCARD_DATA),
                    update.canKeepPods());
            ObjectKey unready = child.awaited();
            if (judged instanceof Decision.Hold) {
                return new Decision.Refuse(
                        Why.NOT_REPLACED.of(judged.reason(), refusal.reason()), refusal.retryAfter());
            } else if (unready != null) {
                // A need is not ready, so the replacement could not be created after the deletion.
                return new Decision.Hold(Why.REPLACEMENT_HELD.of(unready));
            }
            // The primary may just have been edited again, or deleted with --cascade=orphan.
            return found.ifPrimaryIsCurrent(() -> judged);
        });
    }

    /** Decides on an object that has the child's name and is not that child. */
    private Decision contend(Wanted child, StoredObject holder, Found found) {
        if (holder.isDeleting()) {
            return new Decision.Refuse(Why.NAME_STILL_IN_USE.of(ChildStatus.holders(holder)), null);
        }

        if (ownership.wasReplaced(holder) && !found.hadAnotherOwner()) {
            return found.ifPrimaryIsAlive(() -> new Decision.Adopt(Why.RESTORED.of()));
        } else if (ownership.isLeftBehind(holder)) {
            Decision judged = Gate.judge(new Existing(holder), Gate.Motive.LEFT_BEHIND.of());
            return judged instanceof Decision.Hold
                    ? nameTaken(
                            "belongs to a deleted resource of the same name. It is left to the garbage collector, because "
                                    + judged.reason(),
                            null)
                    : found.ifPrimaryIsAlive(() -> judged);
        }
        return adopt(child, holder, found);
    }

    private Decision adopt(Wanted child, StoredObject holder, Found found) {
        String reconciler = holder.labels().get(Marks.RECONCILER);
        boolean copy = OwnerMark.isCopy(holder);
        OwnerMark mark = copy ? null : OwnerMark.storedOn(holder);
        boolean namesOurPrimary = ownership.owner().uid().equals(holder.ownerUid());
        if (namesOurPrimary && reconciler != null && !copy) {
            return nameTaken(
                    "belongs to the reconciler " + reconciler + ". If this one had that name, add formerNames = \""
                            + reconciler + "\" to its @Operator",
                    null);
        } else if (holder.hasController() || namesOurPrimary) {
            return nameTaken(FOREIGN + " but to " + controllerOf(holder) + ". Give the child another name", null);
        } else if (ownership.isRemote() && mark != null && !holder.annotations().containsKey(Marks.LEFT)) {
            return nameTaken(
                    FOREIGN + " but to " + mark.stored()
                            + ", of this hub or another. Give the child another name. If that resource is gone, annotate the object with "
                            + Marks.LEFT + "=true",
                    null);
        } else if (!child.has(ChildOption.ADOPT) && !ownership.isOnlyOwnerOf(holder)) {
            return nameTaken(
                    FOREIGN + (mark == null ? "" : ", and was made for " + mark.stored())
                            + ". Give the child another name, or declare it with ChildOption.ADOPT"
                            + (Stake.holdsData(holder.kind())
                                    ? ". That lets whoever chooses the name take any "
                                            + holder.kind().name()
                                    : ""),
                    null);
        }

        if (mark == null || ownership.isRemote()) {
            return update(child, holder, found);
        }
        String claimed = FOREIGN + " but to " + mark.stored();
        return found.given(Question.MARKED_OWNER_EXISTS, exists -> switch (exists) {
            case NO -> update(child, holder, found);
            case YES -> nameTaken(claimed, null);
            case YES_FOR_NOW -> nameTaken(claimed, UNWATCHED);
            case UNKNOWN ->
                nameTaken(
                        claimed + ", which this operator cannot look up. If that is gone, remove the annotation "
                                + Marks.OWNER + " from it",
                        UNWATCHED);
        });
    }

    /** Returns a need that is not ready, and that the update of a child has to wait for, if there is one. */
    private @Nullable ObjectKey firstUnmetNeed(Wanted child, StoredObject state) {
        for (Wanted.Need need : child.needs()) {
            // A change goes from cluster to cluster in order, while drift is mended wherever it is found.
            if (!need.ready()
                    && ((child.revised() && !need.key().cluster().isEmpty())
                            || !Needs.storedOn(state).current().contains(Needs.mark(need.key(), primary)))) {
                return need.key();
            }
        }
        return null;
    }

    /**
     * Returns the needs to store on a child whose update waits for a new need. They include its other new needs that
     * are ready now, so that those do not hold it back later.
     */
    private Needs needsMetSoFar(Wanted child, StoredObject state) {
        Needs stored = Needs.storedOn(state);

        Set<String> met = new HashSet<>(stored.current());
        child.needs().stream().filter(Wanted.Need::ready).forEach(need -> met.add(Needs.mark(need.key(), primary)));
        return new Needs(met, stored.former());
    }

    private static String controllerOf(StoredObject object) {
        return Trees.array(object.tree("metadata"), "ownerReferences").asList().stream()
                .filter(ChildMarks::isController)
                .map(reference -> "the " + Trees.text(reference, "kind") + " " + Trees.text(reference, "name"))
                .findFirst()
                .orElse("another");
    }

    private static Decision refuse(Found.Refusal refusal) {
        return new Decision.Refuse(refusal.reason(), refusal.retryAfter());
    }

    private static Decision nameTaken(String how, @Nullable Duration retryAfter) {
        return new Decision.Refuse(Why.NAME_TAKEN.of(how), retryAfter);
    }
}
