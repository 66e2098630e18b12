package dev.reckon.internal.reconcile.children;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.internal.codec.Documents;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.StoredObjects;
import io.kubernetes.client.openapi.models.V1Service;
import org.junit.jupiter.api.Test;

class CoverageTest {
    private static boolean covers(String desired, String stored, String ours, String theirs) {
        StoredObject state = StoredObjects.of(V1Service.class, """
            {metadata: {name: a, managedFields: [{manager: us, operation: Apply, fieldsV1: {'f:spec': %s}},
              {manager: them, operation: Update, fieldsV1: {'f:spec': %s}}]}, spec: %s}""".formatted(ours, theirs, stored));
        return Coverage.isComplete(Documents.parse("{metadata: {name: a}, spec: " + desired + "}"), state, "us");
    }

    @Test
    void valueThatTheServerRewroteIsStillOurs() {
        assertThat(covers("{cpu: 1000m}", "{cpu: '1'}", "{'f:cpu': {}}", "{}")).isTrue();
    }

    @Test
    void fieldThatWasTakenOrRemovedIsDrift() {
        assertThat(covers("{a: 1, b: 1}", "{a: 1, b: 2}", "{'f:a': {}}", "{'f:b': {}}"))
                .isFalse();
        assertThat(covers("{a: 1, b: 1}", "{a: 1}", "{'f:a': {}}", "{}")).isFalse();
    }

    @Test
    void listElementIsFoundByAKeyThatHasDefaults() {
        String ours = "{'f:ports': {'k:{\"port\":53,\"protocol\":\"TCP\"}': {'.': {}, 'f:port': {}}}}";

        assertThat(covers("{ports: [{port: 53}]}", "{ports: [{port: 53, protocol: TCP}]}", ours, "{}"))
                .isTrue();
        assertThat(covers("{ports: [{port: 54}]}", "{ports: [{port: 53, protocol: TCP}]}", ours, "{}"))
                .isFalse();
    }

    @Test
    void atomicMapIsOursAndAnEmptiedOneIsNot() {
        assertThat(covers("{selector: {a: b}}", "{selector: {a: b}}", "{'f:selector': {}}", "{}"))
                .isTrue();
        assertThat(covers("{data: {a: b}}", "{data: {a: c}}", "{'f:data': {}}", "{'f:data': {'f:a': {}}}"))
                .isFalse();
    }

    @Test
    void emptySelectorThatSomeoneHasFilledIsDrift() {
        String ours = "{'f:a': {}}";
        assertThat(covers("{a: 1, selector: {}}", "{a: 1, selector: {x: y}}", ours, "{'f:selector': {}}"))
                .isFalse();
        assertThat(covers("{a: 1, data: {}}", "{a: 1, data: {x: y}}", ours, "{'f:data': {'f:x': {}}}"))
                .isTrue();
        assertThat(covers("{a: 1, strategy: {}}", "{a: 1, strategy: {type: Defaulted}}", ours, "{}"))
                .isTrue();
    }

    @Test
    void objectThatWeNeverAppliedIsNotCovered() {
        assertThat(Coverage.isComplete(
                        Documents.parse("{}"), StoredObjects.of(V1Service.class, "{metadata: {name: a}}"), "us"))
                .isFalse();
    }
}
