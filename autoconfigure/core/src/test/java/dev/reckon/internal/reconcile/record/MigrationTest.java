package dev.reckon.internal.reconcile.record;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.reckon.Operator;
import dev.reckon.Reconciler;
import dev.reckon.internal.codec.MergePatch;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Needs;
import dev.reckon.internal.decide.OwnerMark;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.StoredObjects;
import dev.reckon.internal.spec.OperatorSpec;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import io.kubernetes.client.openapi.models.V1Secret;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MigrationTest {
    private static final StoredObject PRIMARY =
            StoredObjects.of(new KindId("test", "v1", "Widget"), "{metadata: {namespace: ns, name: db, uid: u}}");

    @Operator(name = "owner")
    abstract static class Owner implements Reconciler<V1ConfigMap> {}

    private final Ownership ownership = new Ownership(OperatorSpec.of(Owner.class), PRIMARY);

    private static StoredObject child(Class<?> kind, String name, int day, String marks) {
        return StoredObjects.of(
                kind,
                "{metadata: {namespace: ns, name: %s, creationTimestamp: '2026-01-0%dT00:00:00Z', labels: {reckon.dev/reconciler: owner, reckon.dev/owner-uid: old}, annotations: {%s}}}"
                        .formatted(name, day, marks));
    }

    private static StoredObject secret(String name, int day, int order) {
        return child(V1Secret.class, name, day, "reckon.dev/prune: 'true', reckon.dev/order: '" + order + "'");
    }

    private StoredObject migrated(StoredObject child, StoredObject... siblings) {
        assertThat(Migration.isDue(child)).isTrue();
        JsonObject tree = child.tree();
        MergePatch.apply(tree, Migration.patch(child, List.of(siblings), ownership));
        StoredObject result = StoredObject.of(child.kind(), Span.of(Trees.bytes(tree)));
        assertThat(Migration.isDue(result)).isFalse();
        return result;
    }

    @Test
    void forgottenNamesBecomeOneRoundThatNoKeyHasHad() {
        Function<Integer, JsonObject> round = number -> Trees.holding("round", new JsonPrimitive(number));
        NoteId kept = new NoteId(NoteId.REMEMBERED, "kept");
        JsonObject call = Trees.of("key", "k", "value", "v");

        assertThat(Migration.withoutForgotten(Map.of(
                        kept,
                        call,
                        new NoteId(NoteId.REMEMBERED, "a"),
                        round.apply(3),
                        new NoteId(NoteId.REMEMBERED, "b"),
                        round.apply(1))))
                .isEqualTo(Map.of(kept, call, NoteId.ROUND, round.apply(3)));
    }

    @Test
    void childMayUseAnySiblingOfALowerOrderAndOnlyOlderOnesHaveBeenReadyForIt() {
        StoredObject child =
                migrated(secret("user", 2, 1), secret("older", 1, 0), secret("newer", 3, 0), secret("peer", 1, 1));

        assertThat(Needs.storedOn(child)).isEqualTo(new Needs(Set.of("Secret/older"), Set.of("Secret/newer")));
        assertThat(Migration.heirOf(child)).contains(PRIMARY.ref());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void claimKeepsItsConsentToPruningAndGetsNoneThatItLacked(boolean prune) {
        StoredObject claim = child(
                V1PersistentVolumeClaim.class, "data", 1, "reckon.dev/order: '0', reckon.dev/prune: '" + prune + "'");

        assertThat(Placement.storedOn(migrated(claim)).alwaysPrune()).isEqualTo(prune);
    }

    @Test
    void marksThatAreThereStay() {
        StoredObject copy = child(V1Secret.class, "copy", 1, "reckon.dev/order: '0', reckon.dev/self: ns/original");

        assertThat(OwnerMark.isCopy(migrated(copy))).isTrue();
    }

    @Test
    void restoredChildIsKnownByItsNameOnceItsOldPrimaryIsGone() {
        assertThat(Migration.isRestored(secret("db-auth", 1, 0), ownership, uid -> false))
                .isTrue();
        assertThat(Migration.isRestored(secret("db-auth", 1, 0), ownership, "old"::equals))
                .isFalse();
        assertThat(Migration.isRestored(secret("shared", 1, 0), ownership, uid -> false))
                .isFalse();
    }
}
