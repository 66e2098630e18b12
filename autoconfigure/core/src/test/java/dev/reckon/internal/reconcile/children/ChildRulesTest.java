package dev.reckon.internal.reconcile.children;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.ChildOption;
import dev.reckon.Operator;
import dev.reckon.Reconciler;
import dev.reckon.Ref;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Gate;
import dev.reckon.internal.decide.Mode;
import dev.reckon.internal.decide.Needs;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.decide.Question;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.StoredObjects;
import dev.reckon.internal.reconcile.reads.Shard;
import dev.reckon.internal.spec.OperatorSpec;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import io.kubernetes.client.openapi.models.V1Secret;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class ChildRulesTest {
    private static final StoredObject PRIMARY =
            StoredObjects.of(new KindId("test", "v1", "Widget"), "{metadata: {namespace: ns, name: a, uid: u}}");
    private static final String OURS =
            "labels: {reckon.dev/reconciler: owner}, ownerReferences: [{apiVersion: test/v1, kind: Widget, name: a, uid: u, controller: true}]";
    private static final ObjectKey NEED = new ObjectKey("", "Secret", "ns", "need");
    private static final Found.Refusal IMMUTABLE = new Found.Refusal(
            Why.REFUSED.of("immutable"), new Found.InvalidUpdate("immutable", false), Duration.ofMinutes(1));

    @Operator(name = "owner")
    abstract static class Owner implements Reconciler<V1ConfigMap> {}

    private final Ownership ownership = new Ownership(OperatorSpec.of(Owner.class), PRIMARY);
    private final ChildRules rules = new ChildRules(ownership, new ChildMarks(ownership, new Shard("")), false);

    private static Wanted wanted(Mode mode, boolean needIsReady, ChildOption... options) {
        return new Wanted(
                new Ref("ns", "child"),
                mode,
                Set.of(options),
                Placement.declared(KindId.SECRET, 1, mode, Set.of(options)),
                List.of(new Wanted.Need(NEED, needIsReady)),
                null,
                false,
                false);
    }

    /** Its marks count as mended, since these tests are about what follows that. */
    private static Found found(Class<?> kind, String metadata, boolean applied) {
        StoredObject holder = metadata == null
                ? null
                : StoredObjects.of(kind, "{metadata: {namespace: ns, name: child, " + metadata + "}}");
        return new Found(holder, applied, false, Needs.NONE, false, null, Found.Learnt.NOTHING.afterMend());
    }

    private static Found found(String metadata) {
        return found(V1Secret.class, metadata, false);
    }

    private Reason.Code why(Wanted child, Found found) {
        return rules.decide(child, found).reason().code();
    }

    @Test
    void creationWaitsForEveryNeed() {
        assertThat(why(wanted(Mode.ALWAYS, false), found(null))).isEqualTo(Why.CREATION_HELD);
        assertThat(rules.decide(wanted(Mode.ALWAYS, true), found(null))).isInstanceOf(Decision.Create.class);
    }

    @Test
    void updateWaitsOnlyForANeedThatIsNewToTheChildOrWithASupplier() {
        Found cameAfter = found(OURS + ", annotations: {reckon.dev/after: Secret/need}");

        assertThat(why(wanted(Mode.ALWAYS, false), found(OURS))).isEqualTo(Why.UPDATE_HELD);
        assertThat(why(wanted(Mode.ALWAYS, false), cameAfter)).isEqualTo(Why.DIFFERS);

        assertThat(why(wanted(Mode.WHILE_NEEDS_ARE_READY, false), cameAfter)).isEqualTo(Why.NOT_COMPARED);
        assertThat(why(wanted(Mode.ONCE, true), cameAfter)).isEqualTo(Why.IN_ORDER);
        String marked = OURS
                + ", annotations: {reckon.dev/self: ns/child, reckon.dev/owner: Widget ns/a, reckon.dev/after: ''}";
        assertThat(why(wanted(Mode.ALWAYS, true), found(V1Secret.class, marked, true)))
                .isEqualTo(Why.IN_ORDER);
    }

    @Test
    void childIsReplacedOnlyAfterADryRunWithItsNeedsReadyAndThroughTheGate() {
        Function<Class<?>, Found> refused = kind -> {
            Found found = found(kind, OURS + ", annotations: {reckon.dev/after: Secret/need}", false);
            return found.with(found.holder(), IMMUTABLE);
        };
        Wanted recreating = wanted(Mode.ALWAYS, true, ChildOption.RECREATE);
        Found creatable = refused.apply(V1Secret.class)
                .with(Question.COULD_BE_CREATED, Question.Answer.YES)
                .with(Question.PRIMARY_IS_CURRENT, Question.Answer.YES);
        assertThat(why(wanted(Mode.ALWAYS, true), creatable)).isEqualTo(Why.REFUSED);
        assertThat(why(recreating, refused.apply(V1Secret.class))).isEqualTo(Question.COULD_BE_CREATED);
        assertThat(why(recreating, creatable.with(Question.COULD_BE_CREATED, Question.Answer.NO)))
                .isEqualTo(Why.REFUSED);
        assertThat(why(wanted(Mode.ALWAYS, false, ChildOption.RECREATE), creatable))
                .isEqualTo(Why.REPLACEMENT_HELD);
        assertThat(why(recreating, creatable)).isEqualTo(Gate.Motive.RECREATED);
        assertThat(why(
                        recreating,
                        refused.apply(V1PersistentVolumeClaim.class)
                                .with(Question.COULD_BE_CREATED, Question.Answer.YES)))
                .isEqualTo(Why.NOT_REPLACED);
    }

    @Test
    void childOfADeletedNamesakeIsClearedUnlessItHoldsData() {
        String leftBehind = OURS.replace("uid: u", "uid: earlier");
        Wanted child = wanted(Mode.ALWAYS, true);

        assertThat(why(child, found(leftBehind))).isEqualTo(Question.PRIMARY_IS_ALIVE);
        assertThat(why(child, found(leftBehind).with(Question.PRIMARY_IS_ALIVE, Question.Answer.YES)))
                .isEqualTo(Gate.Motive.LEFT_BEHIND);
        assertThat(why(child, found(V1PersistentVolumeClaim.class, leftBehind, false)))
                .isEqualTo(Why.NAME_TAKEN);
    }

    @Test
    void foreignObjectIsAdoptedOnlyWithTheOptionAndOnceItsOwnerIsGone() {
        Wanted adopting = wanted(Mode.ALWAYS, true, ChildOption.ADOPT);
        Found retained = found("annotations: {reckon.dev/owner: Widget ns/b}")
                .with(Question.PRIMARY_IS_ALIVE, Question.Answer.YES);

        assertThat(why(wanted(Mode.ALWAYS, true), found("labels: {}"))).isEqualTo(Why.NAME_TAKEN);
        assertThat(why(adopting, found(OURS.replace("name: a, uid: u", "name: b, uid: other"))))
                .isEqualTo(Why.NAME_TAKEN);
        assertThat(why(adopting, retained)).isEqualTo(Question.MARKED_OWNER_EXISTS);
        for (Question.Answer answer : Question.Answer.values()) {
            assertThat(why(adopting, retained.with(Question.MARKED_OWNER_EXISTS, answer)))
                    .isEqualTo(answer == Question.Answer.NO ? Why.DIFFERS : Why.NAME_TAKEN);
        }
    }

    @Test
    void credentialOutlivesTheCrdButNotItsPrimary() {
        Existing secret = new Existing(
                StoredObjects.of(V1Secret.class, "{metadata: {name: auth, annotations: {reckon.dev/credential: ''}}}"));

        assertThat(Gate.judge(secret, Gate.Motive.KIND_DELETED.of("a"))).isInstanceOf(Decision.Hold.class);
        assertThat(Gate.judge(secret, Gate.Motive.TORN_DOWN.of("a"))).isInstanceOf(Decision.Remove.class);
    }
}
