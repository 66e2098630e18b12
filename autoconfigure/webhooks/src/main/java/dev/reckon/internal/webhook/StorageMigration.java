package dev.reckon.internal.webhook;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.reckon.Ref;
import dev.reckon.internal.cache.Feed;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.client.Scope;
import dev.reckon.internal.cluster.Attempts;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.FieldSets;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Rewrites the objects of one kind in its storage version, and then lets the CRD forget the versions that it stored
 * before. Once a version is no longer served, it also takes that version out of their {@code managedFields}. Until then
 * an applier may still use it, and needs its entry in order to remove a field.
 */
final class StorageMigration {
    private static final Logger LOG = LoggerFactory.getLogger(StorageMigration.class);
    private static final int CHECKPOINT_EVERY = 100;
    // As a checkpoint, it comes after every name.
    private static final String DONE = "~";

    private final KubeCluster cluster;
    private final ObjectWriter writer;
    private final Ref crd;
    private final Feed feed;
    private volatile @Nullable MigrationProgress progress;

    StorageMigration(String resource, KubeCluster cluster, ObjectWriter writer) {
        this.cluster = cluster;
        this.writer = writer;
        this.crd = new Ref("", resource);
        this.feed = cluster.caches().open(Registration.CRD, crd);
    }

    @Nullable
    MigrationProgress progress() {
        return progress;
    }

    /** Does nothing if it has run to its end since the CRD last changed. */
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
        if (definition == null
                || (old.isEmpty()
                        && (definition.generation() + " " + DONE)
                                .equals(definition.annotations().get(Marks.MIGRATED)))) {
            return;
        }
        Set<String> served = Trees.array(spec, "versions").asList().stream()
                .filter(version -> Trees.text(version, "served").equals("true"))
                .map(version -> Trees.text(spec, "group") + "/" + Trees.text(version, "name"))
                .collect(Collectors.toSet());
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
        String through = checkpoint.startsWith(round) && !checkpoint.equals(round + DONE)
                ? checkpoint.substring(round.length())
                : "";
        for (int i = 0; i < objects.size(); i++) {
            progress = new MigrationProgress(crd.name(), storage, i, objects.size());
            String name = Marks.name(objects.get(i).ref());
            if (name.compareTo(through) > 0) {
                rewrite(objects.get(i), served, !old.isEmpty());
                if ((i + 1) % CHECKPOINT_EVERY == 0) {
                    note(definition, new JsonPrimitive(round + name));
                    LOG.info("Rewrote {} of {} {} in {}.", i + 1, objects.size(), crd, storage);
                }
            }
        }
        StoredObject noted = note(definition, new JsonPrimitive(round + DONE));
        if (!old.isEmpty()) {
            writer.patch(
                    noted,
                    Trees.holding("status", Trees.holding("storedVersions", Trees.strings(List.of(storage)))),
                    true);
        }
        progress = new MigrationProgress(crd.name(), storage, objects.size(), objects.size());
        LOG.info(
                "All {} {} are stored in {}, and their managedFields name only {}.",
                objects.size(),
                crd,
                storage,
                new TreeSet<>(served));
    }

    /** Even a patch that changes nothing stores an object anew. */
    private void rewrite(StoredObject listed, Set<String> served, boolean always) {
        Attempts.untilDone(listed, lost -> {
            StoredObject object = lost == null ? listed : cluster.caches().readLive(listed.kind(), listed.ref());
            JsonObject patch = object == null ? new JsonObject() : FieldSets.inServedVersions(object, served);
            return object != null && (always || !patch.isEmpty()) ? writer.patch(object, patch, false) : listed;
        });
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
