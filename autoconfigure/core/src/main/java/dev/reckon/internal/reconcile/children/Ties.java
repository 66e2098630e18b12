package dev.reckon.internal.reconcile.children;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.inventory.Inventory;
import dev.reckon.internal.reconcile.inventory.Reach;
import dev.reckon.internal.reconcile.record.Finalizer;
import dev.reckon.internal.reconcile.removal.ConsentRules;
import dev.reckon.internal.reconcile.removal.Removal;
import dev.reckon.internal.reconcile.removal.TeardownRules;
import dev.reckon.internal.spec.OperatorSpec;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Keeps the garbage collector from what must outlive a primary, and sees to it that a teardown finds the rest. It also
 * makes the children of earlier releases safe, since it goes by what exists and not by what is declared.
 */
final class Ties {
    private final Ownership ownership;
    private final Finalizer finalizer;
    private final ChildFinder finder;
    private final Inventory inventory;
    private final Reach reach;
    private final boolean canHaveData;

    Ties(
            Ownership ownership,
            Finalizer finalizer,
            ChildFinder finder,
            Inventory inventory,
            Reach reach,
            OperatorSpec spec) {
        this.ownership = ownership;
        this.finalizer = finalizer;
        this.finder = finder;
        this.inventory = inventory;
        this.reach = reach;
        this.canHaveData = spec.mayOwn(Stake::canHaveData) || spec.mayOwnRemotely(Stake::canHaveData);
    }

    /**
     * Returns a placement with no owner reference if the child is known from the start to need none.
     *
     * @param inOurNamespace whether it is in a Namespace that is a child too
     */
    Placement place(KindId kind, Placement placement, boolean once, boolean inOurNamespace) {
        return placement.detachedIf(
                Stake.holdsData(kind) || (once && canHaveData) || (inOurNamespace && !Stake.isGrant(kind)));
    }

    /** Call it for a child that the reconciler wants, before anything is written to it. */
    void expect(KindId kind, Ref child, Placement placement) {
        add(kind, child, placement, Stake.NOTHING);
        inventory.kinds().store();
    }

    /** Call it once a child's fields are known, before they are written. */
    void beforeWrite(KindId kind, Ref child, Placement placement, JsonObject body) {
        JsonObject spec = Trees.object(body, "spec");
        Stake stake = Stake.of(kind, spec, new JsonObject());
        add(kind, child, placement, stake);
        inventory.kinds().store();
        inventory.once().beforeWrite(kind, child, stake, spec);
    }

    /**
     * Brings the finalizer and the inventory up to the children that exist, and returns the decisions that detach some.
     */
    List<Removal> review() {
        List<StoredObject> all = finder.all();
        // The Pods of a pool can be thousands, and most primaries have no child that could outlive them.
        boolean atStake = false;
        for (StoredObject child : all) {
            Placement placement = Placement.storedOn(child);
            atStake |= Stake.canHaveData(child.kind())
                    || placement.retain()
                    || (placement.wasDeclared() && !placement.mayPrune());
            inventory.kinds().add(child.kind(), child.ref(), placement);
            // kubectl replace drops the finalizer, and the pass may never declare this child.
            if (ownership.needsFinalizer(child.ref(), placement, Stake.NOTHING)) {
                finalizer.restore();
            }
        }
        List<Existing> children = atStake ? all.stream().map(Existing::new).toList() : List.of();
        inventory.once().survey(children);
        if (inventory.kinds().obstacle() != null) {
            inventory.once().assumeData();
        }
        List<Removal> mends = atStake
                ? TeardownRules.detach(
                        ownership.owner().key(), children, inventory.once().claimsIn(), canHaveData)
                : List.of();
        for (Existing child : children) {
            if (child.stake() == Stake.MAY_HOLD_DATA && child.state().hasController()) {
                add(child.state().kind(), child.state().ref(), child.placement(), child.stake());
            }
        }
        for (Removal mend : mends) {
            StoredObject child = mend.child().state();
            reach.vouchFor(child.ref(), true);
            add(child.kind(), child.ref(), mend.child().placement().detachedIf(true), Stake.NOTHING);
        }
        inventory.kinds().store();
        inventory.once().store();
        return mends;
    }

    /** Returns the decisions that follow once a declaration allows less than the marks of its child do. */
    List<Removal> withdrawals(Collection<DeclaredChild<?>> declared) {
        return ConsentRules.withdrawals(
                finder.existing(),
                declared.stream().collect(Collectors.toMap(child -> child.key, DeclaredChild::placement)),
                List.of());
    }

    /** Returns whether any child that exists would be mishandled without the finalizer. */
    boolean needFinalizer() {
        return finder.all().stream()
                .anyMatch(child -> ownership.needsFinalizer(child.ref(), Placement.storedOn(child), Stake.NOTHING));
    }

    private void add(KindId kind, Ref child, Placement placement, Stake stake) {
        reach.extendTo(child);
        if (ownership.needsFinalizer(child, placement, stake)) {
            finalizer.require();
        }
        inventory.kinds().add(kind, child, placement);
    }
}
