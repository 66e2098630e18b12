package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.ChildOption;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.cluster.Attempts;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Gate;
import dev.reckon.internal.decide.Mode;
import dev.reckon.internal.decide.Needs;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.decide.Question;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.model.FieldSets;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.inventory.Inventory;
import dev.reckon.internal.reconcile.outside.Outside;
import dev.reckon.internal.reconcile.record.Migration;
import dev.reckon.internal.reconcile.removal.Removal;
import dev.reckon.internal.reconcile.removal.Remover;
import dev.reckon.internal.reconcile.restarts.RestartTurn;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries out the decisions on children. It is the only code that writes one, and it decides nothing: it gathers facts,
 * asks the rules, does what they say, and asks again until they want nothing more.
 */
public final class ChildExecutor {
    private static final Logger LOG = LoggerFactory.getLogger(ChildExecutor.class);

    /** The work on one declared child, from one state of the object that has its name. */
    private final class Work {
        final DeclaredChild<?> child;
        final Wanted wanted;
        final Supplier<DesiredState> builder;

        @Nullable
        DesiredState desired;

        Found found;

        Work(DeclaredChild<?> child, Function<Placement, DesiredState> build, @Nullable StoredObject holder) {
            Placement placement = child.placement().over(holder, ownership.owner());
            Wanted declared = child.wanted().lacking(inventory.once().awaitedBy(child.kind));
            this.child = child;
            this.builder = () -> build.apply(placement);
            DesiredState built = declared.isBuildable() ? builder.get() : null;
            // With RECREATE, a StatefulSet gets its larger templates as a new object.
            built = built == null || declared.options().contains(ChildOption.RECREATE)
                    ? built
                    : built.keepingTemplatesOf(holder, marks);
            this.desired = built == null ? null : built.keepingGrowthOf(holder, ownership.manager(), marks);
            boolean ours = holder != null && ownership.isOurs(holder);
            // Whoever makes an object under the name of a child that was reported as missing is restoring that child.
            this.wanted = (holder != null && !ours && facts.wasAwaited(child) ? declared.adopting() : declared)
                    .with(
                            desired != null ? desired.placement() : placement,
                            desired != null && desired.regrants(holder),
                            desired != null
                                    && holder != null
                                    && !declared.needs().isEmpty()
                                    && desired.revises(holder));
            this.found = facts.found(child, holder, desired, inventory.verdict(child, holder, ours, desired));
            if (holder != null
                    && found.applied()
                    && !applier.takeOver(child, holder).isEmpty()) {
                found = found.notApplied();
            }
        }

        /** Returns the decision that ends the work, or null if the object has changed and must be looked at again. */
        @Nullable
        Decision run() {
            while (true) {
                Decision decision = rules.decide(wanted, found);
                if (decision instanceof Decision.NeedsLiveRead read) {
                    found = found.with(read.question(), answer(read.question()));
                } else if (decision instanceof Decision.Mend mend) {
                    moveTo(
                            mend(holder(), mend.placement(), mend.needs()),
                            found.learnt().afterMend());
                } else if (outside.isReplay()
                        && (decision instanceof Decision.Adopt || decision instanceof Decision.Remove)) {
                    // The next look would find the object as it is now.
                    return new Decision.Hold(Why.IN_ORDER.of());
                } else if (decision instanceof Decision.Adopt) {
                    adopt(holder());
                    return null;
                } else if (decision instanceof Decision.Remove) {
                    if (decision.reason().is(Gate.Motive.RECREATED)) {
                        inventory
                                .replicas()
                                .beforeReplacing(
                                        holder(), requireNonNull(desired).body());
                    }
                    return replace(decision);
                } else if (decision instanceof Decision.Create
                        && wanted.mode() == Mode.ONCE
                        && outside.isSkipped()
                        && !child.kind.equals(KindId.SECRET)
                        && !child.kind.is("", "ConfigMap")) {
                    // A Secret or a ConfigMap is valid with no content, and stands in for the real one.
                    return new Decision.Hold(Why.NOT_BUILT.of());
                } else if (decision instanceof Decision.Create || decision instanceof Decision.Apply) {
                    if (apply()) {
                        return decision;
                    }
                } else {
                    return conclude(decision);
                }
            }
        }

        /** Returns false if the server refuses, which is then a further fact. */
        private boolean apply() {
            Found.Refusal unusable =
                    desired == null && wanted.mode() == Mode.ONCE ? applier.refusalOfName(child) : null;
            if (unusable != null) {
                found = found.with(null, unusable);
                return false;
            }
            desired = desired != null ? desired : builder.get();
            ties.beforeWrite(child.kind, child.ref, desired.placement(), desired.body());
            FieldApplier.Result result = applier.apply(child, desired, found);
            if (result.refusal() != null) {
                found = found.with(result.state(), result.refusal());
                return false;
            }
            found = found.with(result.state(), null);
            return true;
        }

        private @Nullable Decision conclude(Decision decision) {
            StoredObject holder = found.holder();
            Why why = (Why) decision.reason().code();
            if (holder != null
                    ? why.isNameClash() && !facts.watchName(child, holder)
                    : why.awaitsRestore() && !facts.awaitName(child)) {
                return null;
            } else if (desired != null && holder != null && why == Why.IN_ORDER && found.applied()) {
                applier.skip(desired, holder);
            } else if (desired != null && decision instanceof Decision.Refuse && why.isRefusal()) {
                applier.refused(child.key, desired, found, decision.reason());
            }
            return decision;
        }

        private Question.Answer answer(Question question) {
            if (question == Question.MAY_WRITE_NOW) {
                return !applier.wouldRestart(child, requireNonNull(desired), found) || restarts.mayRestart()
                        ? Question.Answer.YES
                        : Question.Answer.NO;
            } else if (question != Question.COULD_BE_CREATED) {
                return facts.answer(question, holder());
            }
            return applier.couldCreate(child, requireNonNull(desired), found)
                    ? Question.Answer.YES
                    : Question.Answer.NO;
        }

        private void moveTo(StoredObject state, Found.Learnt learnt) {
            found = facts.found(child, state, desired, found.ended()).with(learnt);
        }

        private StoredObject holder() {
            return requireNonNull(found.holder());
        }
    }

    private final KubeCluster cluster;
    private final ObjectWriter writer;
    private final PrimaryWriter primary;
    private final Ownership ownership;
    private final ChildMarks marks;
    private final ChildRules rules;
    private final ChildFacts facts;
    private final FieldApplier applier;
    private final Inventory inventory;
    private final Ties ties;
    private final Announcer announcer;
    private final RestartTurn restarts;
    private final Outside outside;

    ChildExecutor(
            Site site,
            Owner owner,
            Caller caller,
            ChildMarks marks,
            ChildFacts facts,
            FieldApplier applier,
            Inventory inventory,
            Ties ties) {
        this.cluster = site.cluster();
        this.writer = site.writer();
        this.primary = owner.writer();
        this.announcer = caller.announcer();
        this.ownership = site.ownership();
        this.marks = marks;
        this.rules = new ChildRules(ownership, marks, owner.restarts().isStaged());
        this.restarts = owner.restarts();
        this.outside = caller.outside();
        this.facts = facts;
        this.applier = applier;
        this.inventory = inventory;
        this.ties = ties;
    }

    /**
     * Brings a declared child as far as the rules allow, and leaves the last decision on it.
     *
     * @param body builds its fields. It is called at most once, and only if the rules allow that.
     * @return whether it has created the child
     */
    boolean settle(DeclaredChild<?> child, Supplier<JsonObject> body, Map<String, String> moreMarks) {
        Map<Placement, DesiredState> built = new HashMap<>(2);
        Function<Placement, DesiredState> build = placement -> built.computeIfAbsent(
                        placement,
                        same -> built.isEmpty()
                                ? new DesiredState(child.kind, child.ref, body.get(), placement, marks)
                                : built.values().iterator().next().at(child.ref, placement, marks))
                .annotated(moreMarks);
        return Attempts.untilDone(child, lost -> {
            // The supplier of a once child may act outside the cluster, so it must not run for a name that turns out to
            // be taken.
            boolean live = lost != null
                    || (child.declaration.mode() == Mode.ONCE
                            && child.wanted().firstUnreadyNeed() == null
                            && facts.holder(child, false) == null);
            Work work = new Work(child, build, facts.holder(child, live));
            Decision last = work.run();
            if (last == null) {
                return null;
            }
            StoredObject holder = work.found.holder();
            child.settle(last, holder != null && ownership.isOurs(holder) ? holder : null, work.desired != null);
            inventory.settled(child, work.desired);
            return last instanceof Decision.Create;
        });
    }

    /**
     * Carries out the decisions on children that are not declared, and returns those children that are left, each with
     * why.
     *
     * @param decide applies the rules to the children as they are then. It is called again only after a lost race.
     */
    public Map<StoredObject, Reason> carryOut(Supplier<List<Removal>> decide) {
        Remover remover = remover();
        try {
            return Attempts.untilDone("the children of " + ownership.owner(), lost -> carryOut(decide.get(), remover));
        } finally {
            remover.announce();
        }
    }

    /** Makes an object go if that is the decision. Returns null if it is gone or going, or else why not. */
    @Nullable
    public Decision replace(Decision decision) {
        if (!(decision instanceof Decision.Remove removal)) {
            return decision;
        }
        Remover remover = remover();
        try {
            Reason left = remover.send(removal);
            return left == null || left.is(Removal.Wait.GOING) ? null : new Decision.Hold(left);
        } finally {
            remover.announce();
        }
    }

    /** Brings a child's labels and annotations to its declaration, and nothing else of it. */
    public StoredObject updateMetadata(StoredObject child, JsonObject declared) {
        return patch(child, marks.metadataPatch(child, declared));
    }

    /** Marks a child as one that has outlived its primary. */
    public void leave(StoredObject child) {
        if (!child.annotations().containsKey(Marks.LEFT)) {
            patch(child, Trees.holding("metadata", Trees.holding("annotations", Trees.of(Marks.LEFT, "true"))));
        }
    }

    /** Gives a child that was restored or replaced its marks back. Only its new primary can consent to its loss. */
    void adopt(StoredObject child) {
        mend(child, Placement.storedOn(child).withoutConsent(), null);
        LOG.info("{} takes back {}, because {}.", ownership.owner(), child, Why.RESTORED.of());
    }

    /** Gives a child of an earlier release today's marks, and returns it. */
    StoredObject migrate(StoredObject child, List<StoredObject> siblings) {
        return patch(child, Migration.patch(child, siblings, ownership));
    }

    StoredObject mend(StoredObject child, Placement placement, @Nullable Needs needs) {
        return patch(child, marks.mend(child, placement.detachedIf(Stake.holdsData(child.kind())), needs));
    }

    /** Restores only its labels, since restoring a reference takes more care. */
    void relabel(StoredObject child) {
        patch(child, marks.relabel(child));
    }

    /** Moves its label and its fields from the reconciler's former names to its name. */
    void rename(StoredObject child, Set<String> formerManagers) {
        JsonObject patch = FieldSets.renamed(child, formerManagers, ownership.manager());
        Trees.ensure(patch, "metadata", "labels").addProperty(Marks.RECONCILER, ownership.reconciler());
        patch(child, patch);
    }

    private Map<StoredObject, Reason> carryOut(List<Removal> removals, Remover remover) {
        if (!ownership.owner().isDeleting()
                && removals.stream().anyMatch(each -> each.decision() instanceof Decision.Remove)) {
            // The watch may be behind an edit that wants the children back, or behind a deletion with --cascade=orphan.
            primary.confirmAlive(true);
        }
        Map<StoredObject, Reason> left = new LinkedHashMap<>();
        List<Removal> lingering = new ArrayList<>();
        for (Removal removal : removals) {
            StoredObject child = removal.child().state();
            Decision decision = removal.after(lingering);
            try {
                if (decision instanceof Decision.Mend mend) {
                    mend(child, mend.placement(), mend.needs());
                }
                Reason reason = decision instanceof Decision.Remove remove ? remover.send(remove) : decision.reason();
                if (reason != null) {
                    left.put(child, reason);
                    if (removal.goes()) {
                        lingering.add(removal);
                    }
                }
            } catch (ApiFailure failure) {
                if (failure.isRace()) {
                    // This read also updates the caches, so the next attempt decides on the fresh state.
                    cluster.caches().readLive(child.kind(), child.ref());
                }
                throw failure;
            }
        }
        return left;
    }

    private Remover remover() {
        return new Remover(writer, announcer, primary.hasScaleSubresource());
    }

    private StoredObject patch(StoredObject child, JsonObject patch) {
        return patch.isEmpty() ? child : writer.patch(child, patch, false);
    }
}
