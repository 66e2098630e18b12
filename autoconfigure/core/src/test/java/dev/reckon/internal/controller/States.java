package dev.reckon.internal.controller;

import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.cluster.WriteResult.Verb;
import dev.reckon.internal.model.FieldPaths;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.StoredObjects;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import java.util.List;

/** States of ConfigMaps, and writes between them. */
final class States {
    private States() {}

    static StoredObject of(String name, int version, String rest) {
        return StoredObjects.of(
                V1ConfigMap.class,
                "{metadata: {name: %s, uid: %1$s, resourceVersion: '%d'}, %s}".formatted(name, version, rest));
    }

    static StoredObject child(int version, Object value) {
        return of("child", version, "data: {key: '" + value + "'}");
    }

    static WriteResult write(StoredObject before, StoredObject after) {
        StoredObject any = after == null ? before : after;
        return new WriteResult(
                after == null ? Verb.DELETE : Verb.APPLY,
                any.kind(),
                any.ref(),
                WriteResult.Outcome.CHANGED,
                before,
                after,
                () -> before == null || after == null ? List.of() : FieldPaths.between(before, after));
    }
}
