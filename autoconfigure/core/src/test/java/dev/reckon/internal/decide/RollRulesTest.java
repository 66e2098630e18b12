package dev.reckon.internal.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.internal.decide.RollRules.Health;
import dev.reckon.internal.decide.RollRules.Member;
import dev.reckon.internal.decide.RollRules.Wish;
import dev.reckon.internal.model.ObjectKey;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RollRulesTest {
    private static Member member(String name, Wish wish, Health health) {
        return new Member(new ObjectKey("", "Pod", "ns", name), wish, health);
    }

    @Test
    void brokenGoFirstThenThoseThatLeaveThenTheHealthyThenTheLast() {
        RollRules rules = new RollRules(
                List.of(
                        member("leader", Wish.REPLACE, Health.READY),
                        member("healthy", Wish.REPLACE, Health.READY),
                        member("leaving", Wish.REMOVE, Health.READY),
                        member("broken", Wish.REPLACE, Health.NOT_READY),
                        member("current", Wish.KEEP, Health.NOT_READY)),
                "leader");

        assertThat(rules.due())
                .map(each -> each.key().name())
                .containsExactly("broken", "leaving", "healthy", "leader");
    }

    @Test
    void brokenMemberIsMendedBeforeABrokenOneLeaves() {
        RollRules rules = new RollRules(
                List.of(member("leaving", Wish.REMOVE, Health.NOT_READY), member("failed", Wish.KEEP, Health.FAILED)),
                null);

        assertThat(rules.due()).map(each -> each.key().name()).containsExactly("failed", "leaving");
    }

    @Test
    void memberThatOnlyFailsTheReconcilersTestWaitsForTheOthers() {
        Member serving = member("serving", Wish.REPLACE, Health.UNSETTLED);
        RollRules rules = new RollRules(List.of(member("starting", Wish.KEEP, Health.NOT_READY), serving), null);

        assertThat(rules.obstacle(serving).is(RollRules.Wait.OTHER_IS_DOWN)).isTrue();
    }

    @Test
    void inEveryStateOfFourPodsOneAtMostStopsAndAHealthyOneOnlyBesideHealthyOnes() {
        int each = Wish.values().length * Health.values().length;
        for (int state = 0; state < each * each * each * each; state++) {
            List<Member> members = new ArrayList<>();
            for (int rest = state; members.size() < 4; rest /= each) {
                members.add(member(
                        "p" + members.size(),
                        List.of(Wish.values()).get(rest % each % 3),
                        List.of(Health.values()).get(rest % each / 3)));
            }
            RollRules rules = new RollRules(members, "p0");
            List<Member> stopped = rules.due().stream()
                    .filter(due -> rules.obstacle(due) == null)
                    .toList();
            boolean allReady = members.stream().allMatch(member -> member.health() == Health.READY);

            assertThat(stopped)
                    .hasSizeLessThan(2)
                    .allMatch(member -> member.health() == Health.READY
                            ? allReady && member.wish() != Wish.KEEP
                            : member.health() != Health.MISSING);
            assertThat(stopped.isEmpty() && allReady && !rules.due().isEmpty())
                    .as("stuck with all ready")
                    .isFalse();
        }
    }
}
