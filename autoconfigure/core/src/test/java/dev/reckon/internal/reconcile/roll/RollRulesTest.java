package dev.reckon.internal.reconcile.roll;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.StoredObjects;
import dev.reckon.internal.reconcile.roll.RollMember.Health;
import dev.reckon.internal.reconcile.roll.RollMember.Wish;
import io.kubernetes.client.openapi.models.V1Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RollRulesTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    private static RollMember member(String name, Wish wish, Health health) {
        return member(name, wish, health, 1000, health == Health.READY ? 1000 : 1);
    }

    private static RollMember member(String name, Wish wish, Health health, int age, int inThatHealth) {
        return new RollMember(
                new ObjectKey("", "Pod", "ns", name),
                wish,
                health,
                NOW.minusSeconds(age),
                NOW.minusSeconds(inThatHealth),
                0);
    }

    private static RollRules rules(RollMember... members) {
        return new RollRules(List.of(members), "leader", RollRules.Pace.DEFAULT, NOW);
    }

    @Test
    void unreadyGoFirstThenThoseThatLeaveThenTheHealthyThenTheLast() {
        RollRules rules = rules(
                member("leader", Wish.REPLACE, Health.READY),
                member("healthy", Wish.REPLACE, Health.READY),
                member("leaving", Wish.REMOVE, Health.READY),
                member("unsettled", Wish.REPLACE, Health.UNSETTLED),
                member("down and leaving", Wish.REMOVE, Health.NOT_READY),
                member("down", Wish.REPLACE, Health.NOT_READY),
                member("current", Wish.KEEP, Health.NOT_READY));

        assertThat(rules.due())
                .map(each -> each.key().name())
                .containsExactly("down", "down and leaving", "unsettled", "leaving", "healthy", "leader");
    }

    @Test
    void unreadyMemberWaitsForTheOneInFlightUntilItIsBroken() {
        RollMember inFlight = member("new", Wish.KEEP, Health.NOT_READY, 200, 200);
        RollMember broken = member("old", Wish.REPLACE, Health.NOT_READY, 1000, 120);
        RollRules waiting = rules(inFlight, member("old", Wish.REPLACE, Health.NOT_READY, 1000, 100));

        assertThat(waiting.free()).isEmpty();
        assertThat(waiting.nextChange()).isEqualTo(Duration.ofSeconds(20));
        assertThat(rules(inFlight, broken).free()).first().isEqualTo(broken);
    }

    @Test
    void membersThatFailOnlyTheReconcilersTestDoNotBlockEachOther() {
        RollMember first = member("first", Wish.REPLACE, Health.UNSETTLED);

        assertThat(rules(
                                first,
                                member("second", Wish.REPLACE, Health.UNSETTLED),
                                member("third", Wish.REPLACE, Health.READY))
                        .free())
                .first()
                .isEqualTo(first);
        assertThat(rules(first, member("starting", Wish.KEEP, Health.NOT_READY)).free())
                .isEmpty();
    }

    @Test
    void ownTestThatNeedsAQuorumLetsOneMoreMemberGoOnceTheFirstHasFailedItForLong() {
        RollMember second = member("second", Wish.REPLACE, Health.UNSETTLED, 1000, 500);
        RollMember third = member("third", Wish.REPLACE, Health.UNSETTLED, 1001, 500);
        RollRules waiting = rules(member("first", Wish.KEEP, Health.UNSETTLED, 200, 100), second, third);

        assertThat(waiting.free()).isEmpty();
        assertThat(waiting.nextChange()).isEqualTo(Duration.ofSeconds(20));
        assertThat(rules(member("first", Wish.KEEP, Health.UNSETTLED, 200, 120), second, third)
                        .free())
                .containsExactly(second);
        assertThat(rules(member("first", Wish.KEEP, Health.NOT_READY, 200, 200), second, third)
                        .free())
                .isEmpty();
    }

    @Test
    void onlyTheFirstOnANewVersionIsOnTrial() {
        RollMember old = member("old", Wish.REPLACE, Health.READY);
        RollMember fresh = member("fresh", Wish.KEEP, Health.READY, 3, 2);

        assertThat(rules(fresh, old).obstacle(old).is(RollRules.Wait.ON_TRIAL)).isTrue();
        assertThat(rules(fresh, old).nextChange()).isEqualTo(Duration.ofSeconds(9));
        assertThat(rules(member("proven", Wish.KEEP, Health.READY, 20, 11), fresh, old)
                        .free())
                .first()
                .isEqualTo(old);
    }

    @Test
    void memberThatKeepsFailingIsReplacedEverMoreSlowly() {
        IntFunction<RollRules> afterFailures = count ->
                rules(new RollMember(new ObjectKey("", "Pod", "ns", "p"), Wish.KEEP, Health.FAILED, NOW, NOW, count));

        assertThat(afterFailures.apply(0).free()).first().isNotNull();
        assertThat(IntStream.of(1, 2, 100).mapToObj(afterFailures).map(RollRules::nextChange))
                .containsExactly(Duration.ofSeconds(4), Duration.ofSeconds(8), Duration.ofMinutes(5));
    }

    @Test
    void inEveryStateOfFourPodsAHealthyOneStopsOnlyBesideHealthyOnes() {
        int each = Wish.values().length * Health.values().length;
        for (int state = 0; state < each * each * each * each; state++) {
            List<RollMember> members = new ArrayList<>();
            for (int rest = state; members.size() < 4; rest /= each) {
                members.add(member(
                        "p" + members.size(),
                        List.of(Wish.values()).get(rest % each % 3),
                        List.of(Health.values()).get(rest % each / 3)));
            }
            RollRules rules = rules(members.toArray(RollMember[]::new));
            boolean allReady = members.stream().allMatch(member -> member.health() == Health.READY);

            assertThat(rules.free().stream().anyMatch(member -> member.health() == Health.READY))
                    .isEqualTo(allReady && !rules.due().isEmpty());
        }
    }

    @ParameterizedTest
    @CsvSource({"2, 3, 4, true", "3, 3, 4, false", "1500m, 500m, 1, false"})
    void quotaIsJudgedWithoutTheOldPod(String requested, String used, String limit, boolean fits) {
        StoredObject old = StoredObjects.of(
                V1Pod.class, "{metadata: {name: p}, spec: {containers: [{resources: {requests: {cpu: '1'}}}]}}");

        assertThat(Quotas.fitsInPlaceOf(
                        old,
                        "pods \"p\" is forbidden: exceeded quota: q, requested: pods=1,requests.cpu=%s, used: pods=3,requests.cpu=%s, limited: pods=3,requests.cpu=%s"
                                .formatted(requested, used, limit)))
                .isEqualTo(fits);
    }
}
