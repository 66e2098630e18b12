package dev.reckon.internal.reconcile.record;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Documents;
import dev.reckon.internal.codec.MergePatch;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.StoredObjects;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordRulesTest {
    private static final NoteId BUCKET = new NoteId(NoteId.REMEMBERED, "bucket");
    private static final NoteId JOB = new NoteId(NoteId.JOB, "migrate");
    private static final Map<NoteId, JsonObject> NOTES =
            Map.of(BUCKET, Trees.of("key", "k", "value", "id"), JOB, Trees.of("state", "Complete"));
    private static final RecordKey KEY = new RecordKey("one", "2026-02-01T00:00:00Z", "50");
    private static final RecordKey OTHER_KEY = new RecordKey("two", "2026-02-01T00:00:00Z", "50");
    private static final String OLD = "2026-01-01T00:00:00Z";
    private static final String YOUNG = "2026-03-01T00:00:00Z";

    private static StoredObject primary(String created, String version) {
        return StoredObjects.of(
                new KindId("test", "v1", "Bucket"),
                "{metadata: {namespace: shop, name: orders, creationTimestamp: '" + created + "', resourceVersion: '"
                        + version + "'}}");
    }

    private static StoredRecord stored(StoredObject primary) {
        return new StoredRecord(primary, List.of("bucket"), true);
    }

    private static StoredObject patched(StoredObject object, JsonObject patch) {
        JsonObject tree = object.tree();
        MergePatch.apply(tree, patch);
        return StoredObject.of(object.kind(), Span.of(Trees.bytes(tree)));
    }

    private static StoredObject replaced(StoredObject object, String text, String other) {
        return StoredObjects.of(object.kind(), object.tree().toString().replace(text, other));
    }

    private static StoredObject annotated(StoredObject primary, RecordKey key, boolean sealed) {
        return patched(primary, stored(primary).annotationPatch(NOTES, key, sealed));
    }

    private static StoredObject complete(String created) {
        StoredObject signed = annotated(primary(created, "1"), KEY, true);
        return patched(signed, stored(signed).statusPatch(NOTES, KEY, false));
    }

    private static StoredObject without(StoredObject primary, String... annotations) {
        JsonObject patch = new JsonObject();
        Stream.of(annotations)
                .forEach(key -> Trees.ensure(patch, "metadata", "annotations").add(key, JsonNull.INSTANCE));
        return patched(primary, patch);
    }

    private static RecordRules.Trusted decide(StoredObject primary, RecordKey key) {
        return RecordRules.decide(stored(primary), new RecordRules.Facts(key, id -> false, null));
    }

    @Test
    void recordThatIsInPlaceNeedsNoWrite() {
        StoredRecord stored = stored(complete(YOUNG));

        assertThat(stored.annotationPatch(NOTES, KEY, true).size()
                        + stored.statusPatch(NOTES, KEY, false).size())
                .isZero();
    }

    @Test
    void statusOutweighsAnyAnnotationAndAnyKey() {
        StoredObject forged = patched(
                complete(YOUNG),
                Documents.parse(
                        "{metadata: {annotations: {bucket.remembered.reckon.dev/bucket: '{\"value\":\"theirs\",\"for\":\"shop/orders\"}'}}}"));

        assertThat(List.of(decide(forged, KEY), decide(forged, OTHER_KEY), decide(forged, null)))
                .containsOnly(new RecordRules.Trusted(NOTES, Set.of(), Set.of()));
    }

    @Test
    void signatureHoldsOnlyForItsKeyItsPrimaryAndItsText() {
        StoredObject restored = annotated(primary(OLD, "1"), KEY, true);

        assertThat(decide(restored, KEY).notes()).isEqualTo(NOTES);
        assertThat(decide(restored, OTHER_KEY).doubtful()).containsExactly(BUCKET);
        assertThat(decide(restored, null).notes())
                .as("the inventory needs no key")
                .containsOnlyKeys(JOB);
        assertThat(decide(restored, null).doubtful()).containsExactly(BUCKET);
        assertThat(decide(replaced(restored, "\\\"id\\\"", "\\\"theirs\\\""), KEY)
                        .doubtful())
                .containsExactly(BUCKET);
        for (String part : List.of("orders", "shop")) {
            assertThat(decide(replaced(restored, part, "trial"), KEY))
                    .isEqualTo(new RecordRules.Trusted(Map.of(), Set.of(), Set.of()));
        }
    }

    @ParameterizedTest
    @CsvSource({
        OLD + ", 90, Reconciled, true",
        OLD + ", 90, Error, true",
        OLD + ", 90, RecordNotTrusted, false",
        OLD + ", 90, '', false",
        YOUNG + ", 10, Reconciled, false",
        "2026-02-01T00:00:00Z, 49, Reconciled, true",
        "2026-02-01T00:00:00Z, 51, Reconciled, false"
    })
    void formatTwoIsInheritedByAPrimaryThatHasHadAPassAndIsOlderThanTheKey(
            String created, String version, String reason, boolean holds) {
        StoredRecord unsigned = stored(annotated(primary(created, version), null, false));

        Set<NoteId> inherited = Migration.inheritedNotes(unsigned, reason, () -> KEY);
        RecordRules.Trusted found = RecordRules.decide(unsigned, new RecordRules.Facts(KEY, inherited::contains, null));

        assertThat(found.notes().size()).isEqualTo(holds ? 2 : 1);
        assertThat(found.doubtful().size()).isEqualTo(holds ? 0 : 1);
    }

    @Test
    void nothingIsInheritedOnceTheStatusHasACopyOrIfTheAuthorCanWriteTheStatus() {
        StoredObject unsigned = annotated(primary(OLD, "1"), null, false);
        StoredObject seen = patched(unsigned, stored(unsigned).statusPatch(Map.of(), null, false));

        assertThat(List.of(stored(seen), new StoredRecord(unsigned, List.of("bucket"), false)))
                .allSatisfy(stored -> assertThat(Migration.inheritedNotes(stored, "Reconciled", () -> KEY))
                        .isEmpty());
    }

    @Test
    void lackOfAKeyIsNoReasonToInherit() {
        StoredRecord unsigned = stored(annotated(primary(OLD, "1"), null, false));

        assertThat(Migration.inheritedNotes(unsigned, "", () -> null)).isEmpty();
        assertThat(Migration.inheritedNotes(unsigned, "Reconciled", () -> null)).isEqualTo(NOTES.keySet());
    }

    @Test
    void removingAnAnnotationIsAnOrderOnlyForAJobAndOnlyIfTheSignaturesStay() {
        StoredObject bare = without(complete(YOUNG), JOB.annotation("bucket"), BUCKET.annotation("bucket"));

        assertThat(decide(bare, KEY).notes()).containsOnlyKeys(BUCKET);
        assertThat(decide(without(bare, "bucket.record.reckon.dev/signatures"), KEY)
                        .notes())
                .isEqualTo(NOTES);
    }
}
