package dev.reckon.internal.decide;

import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which Pod of a roll is stopped next, from nothing but the Pods as they are. Each is named by its key. */
public final class RollRules {
    /** How a Pod is doing. */
    public enum Health {
        MISSING,
        TERMINATING,
        /** Its containers have ended for good. */
        FAILED,
        NOT_READY,
        /** Kubernetes finds it ready, so it may be serving, and it fails the reconciler's own test. */
        UNSETTLED,
        READY;

        public boolean isServing() {
            return this == UNSETTLED || this == READY;
        }
    }

    /** What the pass wants of a Pod. */
    public enum Wish {
        KEEP,
        /** Its spec is not the declared one. */
        REPLACE,
        /** It is no longer among the members. */
        REMOVE
    }

    /** One Pod, whether or not it exists. */
    public record Member(ObjectKey key, Wish wish, Health health) {
        boolean isDue() {
            return health == Health.FAILED || (wish != Wish.KEEP && (health == Health.NOT_READY || health.isServing()));
        }
    }

    /** Why a Pod that is due is not stopped now. */
    public enum Wait implements Reason.Code {
        UNDECIDED("the pass ended before its roll took a step"),
        NOT_ITS_TURN("its turn comes after that of %s"),
        OTHER_IS_DOWN("its turn has come, but %s is not ready"),
        NEED_NOT_READY("its turn has come, but %s is not ready, without which it could not come back"),
        HOOK("its turn has come, but %s has not agreed yet"),
        NO_ROLL(
                "it is a member of the roll \"%s\", which the pass has not declared. Declare that with no members to end it");

        private final String clause;

        Wait(String clause) {
            this.clause = clause;
        }

        @Override
        public String clause() {
            return clause;
        }
    }

    private final List<Member> members;
    private final List<Member> due;

    /** @param last the name of the Pod that goes after the other healthy ones */
    public RollRules(List<Member> members, @Nullable String last) {
        this.members = members;
        this.due = members.stream()
                .filter(Member::isDue)
                .sorted(Comparator.comparing((Member each) -> each.health().isServing())
                        .thenComparing(each -> each.health() == Health.READY)
                        // The hook for one that leaves may need a quorum, so broken ones that stay are mended first.
                        .thenComparing(each ->
                                (each.wish() == Wish.REMOVE) != each.health().isServing())
                        .thenComparing(each -> each.key().name().equals(last)))
                .toList();
    }

    /** Returns the Pods that are to be stopped, in their order: the broken, then those that leave, then the rest. */
    public List<Member> due() {
        return due;
    }

    /** Returns why a Pod that is due has to wait, or null if it may be stopped now. */
    public @Nullable Reason obstacle(Member member) {
        if (!member.equals(due.get(0))) {
            return Wait.NOT_ITS_TURN.of(due.get(due.indexOf(member) - 1).key());
        }
        // A broken one does not wait for the others to be ready, since without it they may have no quorum.
        return members.stream()
                .filter(other -> !other.equals(member))
                .filter(other -> member.health().isServing()
                        ? other.health() != Health.READY
                        : member.health() != Health.FAILED && other.health() == Health.TERMINATING)
                .map(other -> Wait.OTHER_IS_DOWN.of(other.key()))
                .findFirst()
                .orElse(null);
    }

    /** Returns {@code Remove} if the gate lets a member be replaced, and otherwise {@code Hold}. */
    public static Decision replace(Member member, Existing pod) {
        Reason why = Gate.Motive.ROLLED.of(
                member.health() == Health.FAILED ? "it has failed" : "it is outdated, and its turn has come");
        Decision judged = Gate.judge(pod, why);
        return judged instanceof Decision.Hold ? new Decision.Hold(Why.AWAITS_TURN.of(judged.reason())) : judged;
    }

    public static Health healthOf(@Nullable StoredObject pod) {
        if (pod == null || pod.isDeleting()) {
            return pod == null ? Health.MISSING : Health.TERMINATING;
        } else if (Set.of("Failed", "Succeeded").contains(Trees.text(pod.tree("status"), "phase"))) {
            return Health.FAILED;
        }
        return Readiness.of(pod, false, storageClass -> false).equals(ChildStatus.READY)
                ? Health.READY
                : Health.NOT_READY;
    }
}
