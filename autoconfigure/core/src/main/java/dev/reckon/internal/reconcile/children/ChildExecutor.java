package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.cluster.Attempts;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.ChildMarks;
import dev.reckon.internal.decide.ChildRules;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.DesiredState;
import dev.reckon.internal.decide.Found;
import dev.reckon.internal.decide.Gate;
import dev.reckon.internal.decide.Means;
import dev.reckon.internal.decide.Migration;
import dev.reckon.internal.decide.Needs;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.decide.Question;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.decide.RemovalOrder;
import dev.reckon.internal.decide.Wanted;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.model.FieldSets;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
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
final class ChildExecutor {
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
            Wanted declared = child.wanted();
            this.child = child;
            this.builder = () -> build.apply(placement);
            this.desired =
                    declared.isBuildable() ? builder.get().keepingGrowthOf(holder, ownership.manager(), marks) : null;
            this.wanted = declared.with(desired != null ? desired.placement() : placement);
            this.found = facts.found(child, holder, desired, jobs.verdict(child, holder, desired));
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
                } else if (decision instanceof Decision.Adopt) {
                    adopt(holder());
                    return null;
                } else if (decision instanceof Decision.Replace replace) {
                    return replace(holder(), replace);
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
            desired = desired != null ? desired : builder.get();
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
            if (holder != null && why.isNameClash() && !facts.watchName(child, holder)) {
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

    /** The deletions that are announced together, since a primary may raise only so many Events. */
    private final class Removals {
        private final Map<StoredObject, Reason> sent = new LinkedHashMap<>();

        /** Returns why the eviction is refused, or null if the object is gone or going. */
        @Nullable
        Reason send(StoredObject object, Means means, Reason reason) {
            try {
                // Locked on the version, since a stale copy may hide that the child was orphaned, retained or handed
                // on.
                writer.delete(object, means, true);
                sent.put(object, reason);
                return null;
            } catch (ApiFailure failure) {
                String budget = failure.disruptionBudget();
                if (budget != null) {
                    return Why.EVICTION_REFUSED.of(budget);
                } else if (means == Means.EVICT && failure.is(ApiFailure.Meaning.DENIED)) {
                    return Why.EVICTION_REFUSED.of(
                            "the operator may not evict Pods. Grant it \"create\" on pods/eviction");
                } else if (failure.is(ApiFailure.Meaning.UNKNOWN)) {
                    // The deletion may have landed although it got no answer. Announce it now, because no later pass
                    // would know of it.
                    sent.put(object, reason);
                }
                throw failure;
            }
        }

        void announce() {
            if (!sent.isEmpty()) {
                announcer.deleted(
                        List.copyOf(sent.keySet()), sent.values().iterator().next());
            }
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
    private final JobRuns jobs;
    private final Announcer announcer;
    private final RestartTurn restarts;

    ChildExecutor(
            PassScope scope,
            Ownership ownership,
            ChildMarks marks,
            ChildFacts facts,
            FieldApplier applier,
            JobRuns jobs) {
        this.cluster = scope.cluster();
        this.writer = scope.writer();
        this.primary = scope.primary();
        this.announcer = scope.announcer();
        this.ownership = ownership;
        this.marks = marks;
        this.rules =
                new ChildRules(Gate.STANDARD, ownership, marks, scope.restarts().isStaged());
        this.restarts = scope.restarts();
        this.facts = facts;
        this.applier = applier;
        this.jobs = jobs;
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
            Work work = new Work(child, build, facts.holder(child, lost != null));
            Decision last = work.run();
            if (last == null) {
                return null;
            }
            StoredObject holder = work.found.holder();
            child.settle(last, holder != null && ownership.isOurs(holder) ? holder : null, work.desired != null);
            jobs.note(child, work.desired);
            return last instanceof Decision.Create;
        });
    }

    /**
     * Removes undeclared children until the rules want no more, and returns their last decisions.
     *
     * @param decide applies the rules to the children as they are then
     */
    Map<StoredObject, Decision> remove(Supplier<Map<StoredObject, Decision>> decide) {
        Removals removals = new Removals();
        Map<ObjectKey, Decision> done = new HashMap<>();
        try {
            return Attempts.untilDone("the children of " + ownership.owner(), lost -> {
                Map<StoredObject, Decision> decisions;
                do {
                    decisions = decide.get();
                } while (carryOut(decisions, done, removals));
                decisions.replaceAll(
                        (child, decision) -> decision instanceof Decision.Remove ? done.get(child.key()) : decision);
                return decisions;
            });
        } finally {
            removals.announce();
        }
    }

    /** Makes an object go if the decision is to replace it. Returns null if it is gone or going, or else why not. */
    @Nullable
    Decision replace(StoredObject object, Decision decision) {
        if (!(decision instanceof Decision.Replace replace)) {
            return decision;
        }
        Removals removals = new Removals();
        try {
            Reason refused = removals.send(object, replace.means(), replace.reason());
            return refused == null ? null : new Decision.Hold(refused);
        } finally {
            removals.announce();
        }
    }

    /** Gives a child those of some labels that it lacks. */
    StoredObject label(StoredObject child, JsonObject labels) {
        JsonObject lacking = labels.deepCopy();
        lacking.entrySet()
                .removeIf(label -> label.getKey().startsWith("reckon.dev/")
                        || Trees.text(label.getValue()).equals(child.labels().get(label.getKey())));
        return lacking.isEmpty() ? child : patch(child, Trees.holding("metadata", Trees.holding("labels", lacking)));
    }

    /** Gives a child that was restored or replaced its marks back. */
    void adopt(StoredObject child) {
        mend(child, Placement.storedOn(child), null);
        LOG.info("{} takes back {}, because {}.", ownership.owner(), child, Why.RESTORED.of());
    }

    /** Gives a child of an earlier release today's marks, and returns it. */
    StoredObject migrate(StoredObject child, List<StoredObject> siblings) {
        return patch(child, Migration.patch(child, siblings, ownership));
    }

    StoredObject mend(StoredObject child, Placement placement, @Nullable Needs needs) {
        return patch(child, marks.mend(child, placement, needs));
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

    /** Returns whether it has done anything. Each child is dealt with once, so a refusal is not met with a loop. */
    private boolean carryOut(Map<StoredObject, Decision> decisions, Map<ObjectKey, Decision> done, Removals removals) {
        int before = done.size();
        boolean confirmed = ownership.owner().isDeleting();
        for (Map.Entry<StoredObject, Decision> each : decisions.entrySet()) {
            StoredObject child = each.getKey();
            try {
                if (each.getValue() instanceof Decision.Mend mend && !done.containsKey(child.key())) {
                    mend(child, mend.placement(), mend.needs());
                    done.put(child.key(), mend);
                } else if (each.getValue() instanceof Decision.Remove remove && !done.containsKey(child.key())) {
                    if (!confirmed && !child.hasController()) {
                        // The primary may just have been deleted with --cascade=orphan, and its watch may be behind. A
                        // child with no owner reference would not show that, so ask the server.
                        primary.confirmAlive();
                        confirmed = true;
                    }
                    Reason refused = removals.send(child, remove.means(), remove.reason());
                    done.put(child.key(), new Decision.Hold(refused != null ? refused : RemovalOrder.Wait.GOING.of()));
                }
            } catch (ApiFailure failure) {
                if (failure.isRace()) {
                    // This read also updates the caches, so the next attempt decides on the fresh state.
                    cluster.caches().readLive(child.kind(), child.ref());
                }
                throw failure;
            }
        }
        return done.size() > before;
    }

    private StoredObject patch(StoredObject child, JsonObject patch) {
        return patch.isEmpty() ? child : writer.patch(child, patch, false);
    }
}
