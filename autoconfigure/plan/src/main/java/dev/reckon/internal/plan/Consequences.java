package dev.reckon.internal.plan;

import dev.reckon.Ref;
import dev.reckon.internal.cache.Change;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.codec.Difference;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.Reconciliation;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Finds the resources that the planned writes of others would give a further pass. */
final class Consequences {
    private record Planned(PlannedPass author, Change change) {}

    private final Queue<Planned> writes = new ConcurrentLinkedQueue<>();

    /** Returns whether a write changes more than timestamps, which differ in every pass and so would never settle. */
    static boolean isProgress(WriteResult write) {
        StoredObject before = write.before();
        StoredObject after = write.after();
        if (!write.isChange() || before == null || after == null) {
            return write.isChange();
        }
        return Difference.between(before.tree(), after.tree(), Difference.Depth.PLACES).stream()
                .filter(each -> !each.field().matches("metadata\\.(managedFields|resourceVersion|generation).*"))
                .anyMatch(each -> !Trees.text(each.after()).matches("\\d{4}-\\d\\d-\\d\\dT\\d\\d:.*"));
    }

    void add(PlannedPass author, WriteResult write) {
        // Each connection to another cluster has a plan of its own, which the others do not see.
        if (write.cluster().isEmpty()) {
            writes.add(new Planned(author, new Change(write.before(), write.after())));
        }
    }

    /** Makes due the passes that read, own or map what others have written since the last call. */
    void wake(Map<Reconciliation, Map<ObjectKey, PlannedPass>> passes) {
        List<Planned> recent = List.copyOf(writes);
        writes.clear();
        passes.forEach((reconciliation, known) -> {
            ReconcilerFeeds feeds = reconciliation.feeds();
            Map<String, Ref> byUid = new HashMap<>();
            feeds.primary().peekAll().forEach(primary -> byUid.put(primary.uid(), primary.ref()));
            for (Planned write : recent) {
                Set<Ref> concerned = feeds.readersOf(write.change());
                concerned.addAll(feeds.mappedFrom(write.change()));
                if (feeds.childrenOf(write.change().latest().kind()) != null) {
                    Optional.ofNullable(byUid.get(write.change().latest().ownerUid()))
                            .ifPresent(concerned::add);
                }
                concerned.stream()
                        .map(ref -> known.get(ObjectKey.of(feeds.spec().primaryKind(), ref)))
                        .filter(pass -> pass != null && !pass.equals(write.author()))
                        .forEach(PlannedPass::wake);
            }
        });
    }
}
