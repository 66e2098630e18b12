package dev.reckon.internal.reconcile.inventory;

import dev.reckon.Ref;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.record.PrimaryRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The inventory's kinds of children that the garbage collector would not take. A later version of the reconciler may no
 * longer own such a kind, and no watch shows its children then.
 */
public final class DetachedKinds {
    private static final String KINDS = "kinds";

    /** The children of kinds that are no longer owned, or why some cannot be looked for. */
    public record Unwatched(
            List<StoredObject> children, @Nullable String obstacle) {}

    private final KubeCluster cluster;
    private final PrimaryRecord record;
    private final Ownership ownership;
    private final Set<KindId> owned;
    private final Set<String> inUse = new HashSet<>(0);

    public DetachedKinds(KubeCluster cluster, PrimaryRecord record, Ownership ownership, Set<KindId> owned) {
        this.cluster = cluster;
        this.record = record;
        this.ownership = ownership;
        this.owned = owned;
    }

    /** Takes in a child that exists or is about to. {@link #store} has to follow. */
    public void add(KindId kind, Ref child, Placement placement) {
        if (!ownership.wantsReference(child, placement) && (!placement.retain() || Stake.canHaveData(kind))) {
            inUse.add(kind.apiVersion() + " " + kind.name());
        }
    }

    public void store() {
        if (!inUse.isEmpty() && !ownership.owner().isDeleting()) {
            Set<String> kinds = noted();
            kinds.addAll(inUse);
            store(kinds);
        }
    }

    /**
     * Lists from the server, and drops the kinds of which no child is left. It costs nothing while all kinds are owned.
     */
    public Unwatched search() {
        List<StoredObject> children = new ArrayList<>();
        String obstacle = null;
        Set<String> kinds = noted();
        for (String entry : noted()) {
            try {
                if (!isOwned(entry)) {
                    List<StoredObject> found = list(entry);
                    children.addAll(found);
                    kinds.removeIf(each -> each.equals(entry) && found.isEmpty());
                }
            } catch (ApiFailure failure) {
                if (failure.code() != 403) {
                    throw failure;
                }
                obstacle = "It has had children of the kind " + entry + ", which the reconciler no longer owns. "
                        + failure.getMessage() + " Or delete them by hand, and take that kind out of the annotation "
                        + record.annotation(NoteId.KINDS) + ".";
            }
        }
        if (!ownership.owner().isDeleting()) {
            store(kinds);
        }
        return new Unwatched(children, obstacle);
    }

    /**
     * Drops the owned kinds that have no such child any more. Call it after a pass that has declared all its children.
     */
    void tidy() {
        Set<String> kinds = noted();
        kinds.removeIf(entry -> isOwned(entry) && !inUse.contains(entry));
        store(kinds);
    }

    private List<StoredObject> list(String entry) {
        String[] parts = entry.split(" ", 2);
        KindId kind = parts.length < 2 ? null : cluster.discovery().lookUp(parts[0], parts[1]);
        return kind == null
                ? List.of()
                : cluster.caches().listLive(kind, ownership.selector(), namespace -> true).stream()
                        .filter(ownership::isOurs)
                        .toList();
    }

    private boolean isOwned(String entry) {
        return owned.stream()
                .anyMatch(kind -> entry.endsWith(" " + kind.name())
                        && KindId.parse(entry, "").group().equals(kind.group()));
    }

    private Set<String> noted() {
        return Trees.texts(record.get(NoteId.KINDS), KINDS);
    }

    private void store(Set<String> kinds) {
        record.putTexts(NoteId.KINDS, KINDS, kinds);
    }
}
