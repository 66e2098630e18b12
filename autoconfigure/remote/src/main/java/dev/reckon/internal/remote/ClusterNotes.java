package dev.reckon.internal.remote;

import com.google.gson.JsonObject;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.record.Notes;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The notes on a primary's children in another cluster. None is stored without the entry that says which cluster that
 * is.
 */
final class ClusterNotes implements Notes {
    private final Notes record;
    private final String cluster;
    private final Supplier<ClusterEntry> enrol;

    /**
     * @param cluster the name of its entry
     * @param enrol prepares the primary for having children there, and gives the entry to store
     */
    ClusterNotes(Notes record, String cluster, Supplier<ClusterEntry> enrol) {
        this.record = record;
        this.cluster = cluster;
        this.enrol = enrol;
    }

    @Override
    public @Nullable JsonObject get(NoteId id) {
        return record.get(id.in(cluster));
    }

    @Override
    public Map<String, JsonObject> all(String topic) {
        return record.all(new NoteId(topic, "").in(cluster).topic());
    }

    @Override
    public String annotation(NoteId id) {
        return record.annotation(id.in(cluster));
    }

    @Override
    public void putAll(Map<NoteId, ? extends @Nullable JsonObject> edits) {
        record.putAll(withEntry(edits));
    }

    @Override
    public void putRegardless(Map<NoteId, ? extends @Nullable JsonObject> edits) {
        record.putRegardless(withEntry(edits));
    }

    private Map<NoteId, @Nullable JsonObject> withEntry(Map<NoteId, ? extends @Nullable JsonObject> edits) {
        Map<NoteId, @Nullable JsonObject> all = new HashMap<>();
        edits.forEach((id, note) -> all.put(id.in(cluster), note));
        if (edits.values().stream().anyMatch(Objects::nonNull)
                && record.get(new NoteId(NoteId.CLUSTER, cluster)) == null) {
            ClusterEntry entry = enrol.get();
            all.put(entry.id(), entry.toJson());
        }
        return all;
    }
}
