package dev.reckon.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Call;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.codec.Documents;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.support.Texts;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.springframework.core.io.ClassPathResource;

/**
 * Compares the CRDs that the build has put into the application with those in the cluster. It reads the server's
 * published schemas, since an operator may seldom read a CRD itself.
 */
final class CrdUpgrade {
    private static final int MOST_NAMED = 5;

    private final KubeCluster cluster;
    private final Journal journal;

    CrdUpgrade(KubeCluster cluster, Journal journal) {
        this.cluster = cluster;
        this.journal = journal;
    }

    void check(KindId.KindInfo kind) {
        ClassPathResource file = new ClassPathResource("META-INF/reckon/crds/" + kind.resource() + ".yaml");
        try {
            if (file.exists()) {
                JsonObject crd = Documents.parse(file.getContentAsString(UTF_8));
                for (KindId version : installedVersions(kind.id())) {
                    cluster.discovery().declare(new KindId.KindInfo(version, kind.plural(), kind.namespaced()));
                    report(version, SchemaBreaks.of(installed(version), crd, version.version()));
                }
            }
        } catch (IOException | ApiFailure e) {
            journal.note(
                    Note.Type.UNKNOWN,
                    "The CRD " + kind.resource() + " was not compared with the installed one. " + e.getMessage(),
                    Set.of(Concern.CHANGES));
        }
    }

    private List<KindId> installedVersions(KindId kind) {
        try {
            return cluster.discovery().versionsOf(kind);
        } catch (ApiFailure failure) {
            // A group that is not installed has nothing to break.
            if (failure.code() == 404 && !cluster.discovery().isServed(kind)) {
                return List.of();
            }
            throw failure;
        }
    }

    private JsonObject installed(KindId kind) {
        JsonElement gvk = Trees.of("group", kind.group(), "kind", kind.name(), "version", kind.version());
        return Trees.object(
                        cluster.transport().send(Call.schemas(kind).optional(), Span::tree), "components", "schemas")
                .asMap()
                .values()
                .stream()
                .filter(schema ->
                        Trees.array(schema, "x-kubernetes-group-version-kind").contains(gvk))
                .map(Trees::object)
                .findFirst()
                .orElseThrow(() -> ApiFailure.unread(
                        "the schema of " + kind.name(), "the server has not published it yet. Plan again."));
    }

    private void report(KindId kind, List<SchemaBreaks.Break> breaks) {
        List<StoredObject> objects =
                breaks.isEmpty() ? List.of() : cluster.caches().listLive(kind, LabelSelector.ALL, namespace -> true);
        for (SchemaBreaks.Break each : breaks) {
            List<String> hit = objects.stream()
                    .filter(object -> each.affects(object.tree()))
                    .map(object -> object.ref().toString())
                    .sorted()
                    .toList();
            String names = Texts.few(hit, MOST_NAMED);
            journal.note(
                    Note.Type.BREAKING,
                    "In the new CRD of " + kind.name() + ", " + each
                            + (hit.isEmpty()
                                    ? "."
                                    : (each.loses() ? ". That data would be lost in " : ". That would make invalid ")
                                            + names + "."),
                    each.loses() && !hit.isEmpty()
                            ? Set.of(Concern.CHANGES, Concern.DELETIONS)
                            : Set.of(Concern.CHANGES));
        }
    }
}
