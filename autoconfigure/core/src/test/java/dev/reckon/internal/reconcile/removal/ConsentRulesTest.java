package dev.reckon.internal.reconcile.removal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.ChildOption;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Mode;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObjects;
import io.kubernetes.client.openapi.models.V1Namespace;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ConsentRulesTest {
    private static final KindId CLAIM = KindId.of(V1PersistentVolumeClaim.class);

    private static Placement with(ChildOption... options) {
        return Placement.declared(CLAIM, 0, Mode.ALWAYS, Set.of(options));
    }

    private static Existing claim(String name, ChildOption... options) {
        return new Existing(StoredObjects.of(CLAIM, "{metadata: {namespace: ns, name: " + name + "}}"), with(options));
    }

    private static List<String> withdrawals(
            Map<ObjectKey, Placement> declared, List<ObjectKey> inDoubt, Existing... children) {
        return ConsentRules.withdrawals(List.of(children), declared, inDoubt).stream()
                .map(each -> {
                    Placement left = ((Decision.Mend) each.decision()).placement();
                    return each.child().key().name()
                            + (left.alwaysPrune() ? " PRUNE" : "")
                            + (left.cascade() ? " CASCADE" : "")
                            + (left.retain() ? " RETAIN" : "");
                })
                .toList();
    }

    @Test
    void leftoverLosesOnlyWhatADeclaredChildOfItsKindLosesAndDoesSoFirst() {
        Existing declared = claim("a", ChildOption.CASCADE);
        Existing leftover = claim("b", ChildOption.CASCADE, ChildOption.PRUNE);
        Existing ofAnotherKind =
                new Existing(StoredObjects.of(V1Namespace.class, "{metadata: {name: c}}"), with(ChildOption.CASCADE));

        assertThat(withdrawals(Map.of(declared.key(), with()), List.of(), declared, leftover, ofAnotherKind))
                .containsExactly("b PRUNE", "a");
        assertThat(withdrawals(
                        Map.of(declared.key(), with(ChildOption.RETAIN)), List.of(), declared, leftover, ofAnotherKind))
                .containsExactly("b", "a RETAIN");
    }

    @Test
    void siblingThatNeverHadAnOptionOrGainsOneTakesNothingAway() {
        Existing declared = claim("a");
        Existing leftover = claim("b", ChildOption.PRUNE);

        assertThat(withdrawals(Map.of(declared.key(), with()), List.of(), declared, leftover))
                .isEmpty();
        assertThat(withdrawals(Map.of(declared.key(), with(ChildOption.CASCADE)), List.of(), declared, leftover))
                .isEmpty();
    }

    @Test
    void declaredSiblingKeepsItsOwnOption() {
        Existing first = claim("a", ChildOption.CASCADE);
        Existing second = claim("b", ChildOption.CASCADE);

        assertThat(withdrawals(
                        Map.of(first.key(), with(), second.key(), with(ChildOption.CASCADE)), List.of(), first, second))
                .containsExactly("a");
    }

    @Test
    void onlyDataThatWouldGoAndIsNotDeclaredIsInDoubt() {
        Existing declared = claim("a", ChildOption.CASCADE);
        Existing unreached = claim("b", ChildOption.CASCADE);
        Existing staying = claim("c");
        List<Removal> teardown = TeardownRules.decide(
                new ObjectKey("test", "Widget", "ns", "w"),
                false,
                List.of(declared, unreached, staying),
                Set.of(),
                OtherClusters.NONE);

        List<ObjectKey> inDoubt = ConsentRules.inDoubt(teardown, Set.of(declared.key()));

        assertThat(withdrawals(Map.of(), inDoubt, declared, unreached, staying)).containsExactly("b RETAIN");
    }
}
