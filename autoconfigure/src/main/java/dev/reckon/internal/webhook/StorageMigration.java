package dev.reckon.internal.webhook;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.reckon.Ref;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.client.Scope;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.FieldSets;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.view.WebhooksView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Rewrites the objects of one kind in its storage version, and then lets the CRD forget the versions that it stored
 * before.
 */
final class StorageMigration {
    private static final Logger LOG = LoggerFactory.getLogger(StorageMigration.class);
    private static final int CHECKPOINT_EVERY = 100;

    private final KubeCluster cluster;
    private final ObjectWriter writer;
    private final Ref crd;
    private final Feed feed;
    private volatile WebhooksView.@Nullable Migration progress;

    StorageMigration(String resource, KubeCluster cluster, ObjectWriter writer) {
        this.cluster = cluster;
        this.writer = writer;
        this.crd = new Ref("", resource);
        this.feed = cluster.caches().open(Registration.CRD, crd);
    }

    WebhooksView.@Nullable Migration progress() {
        return progress;
    }

    /** Does nothing if only the storage version is stored. */
    void run(Duration settling) {
        StoredObject definition = feed.get(crd);
        JsonObject spec = definition == null ? new JsonObject() : definition.tree("spec");
        String storage = Trees.array(spec, "versions").asList().stream()
                .filter(version -> Trees.text(version, "storage").equals("true"))
                .map(version -> Trees.text(version, "name"))
                .findFirst()
                .orElse("");
        Set<String> old = definition == null
                ? Set.of()
                : Trees.array(definition.tree("status"), "storedVersions").asList().stream()
                        .map(Trees::text)
                        .filter(version -> !version.equals(storage))
                        .map(version -> Trees.text(spec, "group") + "/" + version)
                        .collect(Collectors.toSet());
        if (definition == null || old.isEmpty()) {
            return;
        }
        // An API server that has not heard of the new storage version would write the old one again.
        Fence.sleep(settling);
        KindId kind = new KindId(Trees.text(spec, "group"), storage, Trees.text(spec, "names", "kind"));
        cluster.discovery()
                .declare(new KindId.KindInfo(
                        kind,
                        Trees.text(spec, "names", "plural"),
                        Trees.text(spec, "scope").equals("Namespaced")));
        // In every namespace, whatever the operator watches: one object that is left out could not be read any more.
        List<StoredObject> objects = new ArrayList<>(cluster.transport()
                .list(cluster.discovery().resource(kind), new Scope("", LabelSelector.ALL, ""))
                .items());
        objects.sort(Comparator.comparing(object -> Marks.name(object.ref())));
        String round = definition.generation() + " ";
        String checkpoint = definition.annotations().getOrDefault(Marks.MIGRATED, "");
        String through = checkpoint.startsWith(round) ? checkpoint.substring(round.length()) : "";
        for (int i = 0; i < objects.size(); i++) {
            progress = new WebhooksView.Migration(crd.name(), storage, i, objects.size());
            String name = Marks.name(objects.get(i).ref());
            if (name.compareTo(through) > 0) {
                rewrite(objects.get(i), old);
                if ((i + 1) % CHECKPOINT_EVERY == 0) {
                    note(definition, new JsonPrimitive(round + name));
                    LOG.info("Rewrote {} of {} {} in {}.", i + 1, objects.size(), crd, storage);
                }
            }
        }
        writer.patch(
                note(definition, JsonNull.INSTANCE),
                Trees.holding("status", Trees.holding("storedVersions", Trees.strings(List.of(storage)))),
                true);
        progress = new WebhooksView.Migration(crd.name(), storage, objects.size(), objects.size());
        LOG.info("All {} {} are stored in {}, so {} can be removed from the CRD.", objects.size(), crd, storage, old);
    }

    /** Even a patch that changes nothing stores an object anew. */
    private void rewrite(StoredObject listed, Set<String> oldVersions) {
        for (StoredObject object = listed; object != null; ) {
            try {
                writer.patch(object, FieldSets.withoutVersions(object, oldVersions), false);
                return;
            } catch (ApiFailure failure) {
                if (!failure.is(ApiFailure.Meaning.CONFLICT) && !failure.is(ApiFailure.Meaning.GONE)) {
                    throw failure;
                }
                object = cluster.caches().readLive(listed.kind(), listed.ref());
            }
        }
    }

    private StoredObject note(StoredObject began, JsonElement checkpoint) {
        StoredObject now = feed.get(crd);
        if (now == null || now.generation() != began.generation()) {
            throw new Superseded("The CRD " + crd + " has changed during its migration.");
        }
        return writer.patch(
                now,
                Trees.holding("metadata", Trees.holding("annotations", Trees.holding(Marks.MIGRATED, checkpoint))),
                false);
    }
}
