package dev.reckon.internal.reconcile.roll;

import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Gate;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.roll.RollMember.Health;
import dev.reckon.internal.reconcile.roll.RollMember.Wish;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which Pod of a roll is stopped next, from nothing but the Pods as they are and the time. */
public final class RollRules {
    private static final Duration LONGEST_BACKOFF = Duration.ofMinutes(5);

    /**
     * The times that a reconciler can set.
     *
     * @param minReady for how long the first member on a new version must stay ready
     * @param brokenAfter for how long a member must be unready before it waits for no other
     */
    public record Pace(Duration minReady, Duration brokenAfter) {
        public static final Pace DEFAULT = new Pace(Duration.ofSeconds(10), Duration.ofMinutes(2));
    }

    /** Why a Pod that is due is not stopped now. */
    public enum Wait implements Reason.Code {
        UNDECIDED("the pass ended before its roll took a step"),
        NOT_ITS_TURN("its turn comes after that of %s"),
        OTHER_IS_DOWN("its turn has come, but %s is not ready"),
        ON_TRIAL("its turn has come, but %s is the first on the new version, and has not been ready for %s s yet"),
        BACKOFF("it has failed %s times in a row, so it is made again only after a pause"),
        NEED_NOT_READY("its turn has come, but %s is not ready, without which it could not come back"),
        HOOK("its turn has come, but %s has not agreed yet"),
        MEMBER_HAS_NOT_LEFT("it was mounted by %s, for which beforeRemoval has not agreed yet"),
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

    private final List<RollMember> members;
    private final Pace pace;
    private final Instant now;
    private final List<RollMember> due;
    private final @Nullable RollMember onTrial;
    private final List<RollMember> free;

    /** @param last the name of the Pod that goes after the other healthy ones */
    public RollRules(List<RollMember> members, @Nullable String last, Pace pace, Instant now) {
        this.members = members;
        this.pace = pace;
        this.now = now;
        this.due = members.stream()
                .filter(RollMember::isDue)
                .sorted(Comparator.comparing((RollMember each) -> each.health() == Health.READY)
                        .thenComparing(each -> each.health() == Health.UNSETTLED)
                        // One that an earlier edit has put on trial may be between two crashes.
                        .thenComparing(each -> !(each.health() == Health.READY
                                && trialEnd(each).isAfter(now)
                                && isInFlight(each)))
                        // The hook for one that leaves may need a quorum, so unready ones that stay are mended first.
                        .thenComparing(each -> (each.wish() == Wish.REMOVE) != (each.health() == Health.READY))
                        // The newest of the unready ones may be what an earlier edit has broken, while the others only
                        // falter.
                        .thenComparing(
                                each -> each.health() == Health.READY ? Instant.EPOCH : each.createdAt(),
                                Comparator.reverseOrder())
                        .thenComparing(each -> each.key().name().equals(last)))
                .toList();
        this.onTrial = memberOnTrial();
        this.free = due.stream().filter(each -> ownObstacle(each) == null).toList();
    }

    /** Returns the Pods that are to be stopped, in their order: the unready, then those that leave, then the rest. */
    public List<RollMember> due() {
        return due;
    }

    /** Returns the Pods that wait for no other. The first of them that nothing else holds back is stopped. */
    public List<RollMember> free() {
        return free;
    }

    /** Returns why a Pod that is due has to wait, or null if it is the first that may be stopped. */
    public @Nullable Reason obstacle(RollMember member) {
        Reason own = ownObstacle(member);
        return own != null || member.equals(free.get(0))
                ? own
                : Wait.NOT_ITS_TURN.of(free.get(0).key());
    }

    /** Returns how long it is until time alone may let a Pod go, or null if it never will. */
    public @Nullable Duration nextChange() {
        return Stream.of(
                        Stream.ofNullable(onTrial).map(this::trialEnd),
                        due.stream().map(this::patienceEnd),
                        members.stream().filter(any -> !due.isEmpty()).map(this::stuckAt))
                .flatMap(ends -> ends)
                .filter(end -> end.isAfter(now) && !end.equals(Instant.MAX))
                .min(Comparator.naturalOrder())
                .map(end -> Duration.between(now, end))
                .orElse(null);
    }

    /** Returns {@code Remove} if the gate lets a member be replaced, and otherwise its refusal. */
    public static Decision replace(RollMember member, StoredObject pod) {
        Decision judged = Gate.judge(
                new Existing(pod),
                Gate.Motive.ROLLED.of(
                        member.health() == Health.FAILED ? "it has failed" : "it is outdated, and its turn has come"));
        return judged instanceof Decision.Hold
                ? new Decision.Refuse(
                        Why.REFUSED.of("it cannot be rolled, because " + judged.reason()
                                + ". Declare the members without RETAIN and without Helm's keep"),
                        null)
                : judged;
    }

    /**
     * Returns how many Pods of a name have failed in a row, once this one has. One that has run for long starts the
     * count anew.
     */
    public int failuresWith(RollMember member) {
        return member.health() != Health.FAILED || member.wish() != Wish.KEEP
                ? 0
                : member.createdAt().plus(LONGEST_BACKOFF.multipliedBy(2)).isBefore(now) ? 1 : member.failures() + 1;
    }

    private @Nullable Reason ownObstacle(RollMember member) {
        boolean waited = !patienceEnd(member).isAfter(now);
        if (member.health() == Health.FAILED) {
            return waited ? null : Wait.BACKOFF.of(member.failures() + 1);
        } else if (waited) {
            // Without it the others may have no quorum, and never get ready.
            return null;
        } else if (!member.equals(due.get(0))) {
            return Wait.NOT_ITS_TURN.of(due.get(due.indexOf(member) - 1).key());
        } else if (member.health() == Health.NOT_READY && isInFlight(member)) {
            return null;
        }
        for (RollMember other : members) {
            // Another that is unready and due is not in flight, and would wait for this one in turn.
            if (!other.equals(member)
                    && other.health() != Health.READY
                    && (stuckAt(member).isAfter(now) || stuckAt(other).isAfter(now))
                    && (member.health() == Health.READY || !other.isDue() || other.wish() == Wish.KEEP)) {
                return Wait.OTHER_IS_DOWN.of(other.key());
            }
        }
        return onTrial == null
                ? null
                : Wait.ON_TRIAL.of(onTrial.key(), pace.minReady().toSeconds());
    }

    /**
     * Returns whether a member was made after all the others, and not together with them. The roll has then not got
     * past it.
     */
    private boolean isInFlight(RollMember member) {
        return members.stream()
                .allMatch(other -> other.equals(member)
                        || (other.health().compareTo(Health.TERMINATING) > 0
                                && other.createdAt().plusSeconds(1).isBefore(member.createdAt())));
    }

    /** Returns when a member stops waiting for the others. */
    private Instant patienceEnd(RollMember member) {
        return switch (member.health()) {
            case MISSING -> Instant.MIN;
            case FAILED ->
                member.wish() != Wish.KEEP || member.failures() == 0
                        ? Instant.MIN
                        : member.createdAt()
                                .plusSeconds(Math.min(
                                        LONGEST_BACKOFF.toSeconds(), 1L << Math.min(member.failures() + 1, 30)));
            case NOT_READY ->
                member.since().equals(Instant.MAX)
                        ? Instant.MAX
                        : member.since().plus(pace.brokenAfter());
            case TERMINATING, UNSETTLED, READY -> Instant.MAX;
        };
    }

    /**
     * Returns when a member has failed only the reconciler's test for too long. Two such do not wait for each other,
     * since the test may need a quorum of cured ones. They may be serving, so they still go one at a time.
     */
    private Instant stuckAt(RollMember member) {
        return member.health() == Health.UNSETTLED ? member.since().plus(pace.brokenAfter()) : Instant.MAX;
    }

    /** Returns the first member on the new version, unless any on that version has been ready for long enough. */
    private @Nullable RollMember memberOnTrial() {
        Instant newestOutdated = members.stream()
                .filter(each -> each.wish() == Wish.REPLACE)
                .map(RollMember::createdAt)
                .max(Comparator.naturalOrder())
                .orElse(Instant.MAX);
        List<RollMember> replaced = members.stream()
                .filter(each -> each.wish() == Wish.KEEP
                        && each.health() == Health.READY
                        && !each.createdAt().isBefore(newestOutdated))
                .toList();
        return replaced.isEmpty()
                        || replaced.stream().anyMatch(each -> !trialEnd(each).isAfter(now))
                ? null
                : replaced.get(0);
    }

    // Kubernetes cuts its times to whole seconds.
    private Instant trialEnd(RollMember member) {
        return pace.minReady().isZero()
                ? Instant.MIN
                : member.since().plus(pace.minReady()).plusSeconds(1);
    }
}
