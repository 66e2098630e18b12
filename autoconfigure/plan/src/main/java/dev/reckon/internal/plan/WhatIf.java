package dev.reckon.internal.plan;

import com.google.gson.JsonObject;
import dev.reckon.ClusterException;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.codec.Documents;
import dev.reckon.internal.codec.MergePatch;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.SecretData;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.spec.OperatorSpec;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Plans the user's manifests as {@code kubectl apply} would write them, so that the passes see them. */
final class WhatIf {

    private WhatIf() {}

    static void apply(PlanRequest request, Collection<OperatorSpec> specs, KubeCluster cluster, Journal journal) {
        ObjectWriter writer = cluster.writer("kubectl", Fence.OPEN, write -> {}, List.of());
        for (JsonObject manifest : request.manifests()) {
            KindId kind = KindId.parse(Trees.text(manifest, "apiVersion"), Trees.text(manifest, "kind"));
            Ref given =
                    new Ref(Trees.text(manifest, "metadata", "namespace"), Trees.text(manifest, "metadata", "name"));
            if (specs.stream().noneMatch(spec -> spec.isDeclared(kind))) {
                // In another version it is still an object that a reconciler reads.
                boolean read = specs.stream()
                        .flatMap(spec -> spec.classes().stream())
                        .map(KindId::of)
                        .anyMatch(each -> each.is(kind.group(), kind.name()));
                journal.note(
                        Note.Type.SKIPPED,
                        "The manifest of " + kind.describe(given)
                                + " is left out, as no reconciler declares that kind in " + kind.apiVersion() + ".",
                        read ? Note.ANYTHING : Set.of());
                continue;
            }
            try {
                apply(kind, cluster.locate(kind, given, request.defaultNamespace()), manifest, cluster, writer);
            } catch (ClusterException | TerminalException failure) {
                journal.refused(
                        ObjectKey.of(
                                kind,
                                cluster.locate(
                                        kind,
                                        new Ref("", given.name()),
                                        given.namespace().isEmpty() ? request.defaultNamespace() : given.namespace())),
                        failure instanceof ApiFailure api ? api.explanation() : String.valueOf(failure.getMessage()));
            }
        }
    }

    private static void apply(KindId kind, Ref ref, JsonObject manifest, KubeCluster cluster, ObjectWriter writer) {
        JsonObject body = tidied(kind, manifest);
        Trees.ensure(body, "metadata").addProperty("namespace", ref.namespace());
        StoredObject stored = cluster.caches().readLive(kind, ref);
        String last = stored == null ? null : stored.annotations().get(Marks.LAST_APPLIED);
        if (stored == null || last == null) {
            writer.apply(kind, ref, stored, body);
            return;
        }
        // What the last client-side apply had and this one lacks is removed.
        JsonObject patch = MergePatch.between(tidied(kind, Documents.parse(last)), body.deepCopy());
        MergePatch.apply(patch, body);
        writer.patch(stored, patch, false);
    }

    /** A manifest may have come from {@code kubectl get}. */
    private static JsonObject tidied(KindId kind, JsonObject manifest) {
        JsonObject body = SecretData.fold(kind, manifest.deepCopy());
        body.remove("status");
        Trees.ensure(body, "metadata").keySet().retainAll(Set.of("name", "labels", "annotations", "finalizers"));
        // Never absent, or dropping the last of them would remove those of others too.
        Stream.of("labels", "annotations").forEach(member -> Trees.ensure(body, "metadata", member));
        return body;
    }
}
