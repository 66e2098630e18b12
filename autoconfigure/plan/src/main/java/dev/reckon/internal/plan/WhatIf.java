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
    // Named one by one, so that a misspelt field reaches the server, which reports it.
    private static final Set<String> UNPLANNED_METADATA = Set.of(
            "namespace",
            "generateName",
            "uid",
            "resourceVersion",
            "generation",
            "selfLink",
            "creationTimestamp",
            "deletionTimestamp",
            "deletionGracePeriodSeconds",
            "ownerReferences",
            "managedFields");

    private WhatIf() {}

    static void apply(PlanRequest request, Collection<OperatorSpec> specs, KubeCluster cluster, Journal journal) {
        ObjectWriter writer = cluster.writer("kubectl", Fence.OPEN, write -> {}, List.of());
        for (PlanRequest.Manifest manifest : request.manifests()) {
            JsonObject object = manifest.object();
            KindId kind = KindId.parse(Trees.text(object, "apiVersion"), Trees.text(object, "kind"));
            Ref ref = new Ref(Trees.text(object, "metadata", "namespace"), Trees.text(object, "metadata", "name"));
            try {
                checkAddress(kind, ref, cluster);
                if (specs.stream().anyMatch(spec -> spec.isDeclared(kind))) {
                    ref = cluster.locate(kind, ref, request.defaultNamespace());
                    apply(kind, ref, object, cluster, writer);
                } else {
                    leaveOut(kind, ref, specs, journal);
                }
            } catch (ClusterException | TerminalException failure) {
                String why = failure instanceof ApiFailure api ? api.explanation() : failure.getMessage();
                journal.refused(ObjectKey.of(kind, ref), "in " + manifest.file() + ": " + why);
            }
        }
    }

    /** kubectl refuses an object that it cannot address, whether or not a reconciler cares about it. */
    private static void checkAddress(KindId kind, Ref ref, KubeCluster cluster) {
        KindId served = cluster.discovery().lookUp(kind.apiVersion(), kind.name());
        if (!kind.equals(served)) {
            throw new TerminalException("The API server does not serve " + kind.name() + " in " + kind.apiVersion()
                    + (served == null
                            ? ". Correct the kind, whose case counts, or the apiVersion. Or install its CRD first."
                            : ". Write it in " + served.apiVersion() + ", or update its CRD first."));
        } else if (ref.name().isEmpty()) {
            throw new TerminalException("It has no metadata.name. Give it one.");
        }
    }

    private static void leaveOut(KindId kind, Ref ref, Collection<OperatorSpec> specs, Journal journal) {
        // In another version it is still an object that a reconciler reads.
        boolean read = specs.stream()
                .flatMap(spec -> spec.classes().stream())
                .map(KindId::of)
                .anyMatch(each -> each.is(kind.group(), kind.name()));
        journal.note(
                Note.Type.SKIPPED,
                "The manifest of " + kind.describe(ref) + " is left out, as no reconciler declares that kind in "
                        + kind.apiVersion() + ".",
                read ? Note.ANYTHING : Set.of());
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
        Trees.ensure(body, "metadata").keySet().removeAll(UNPLANNED_METADATA);
        // Never absent, or dropping the last of them would remove those of others too.
        Stream.of("labels", "annotations").forEach(member -> Trees.ensure(body, "metadata", member));
        return body;
    }
}
