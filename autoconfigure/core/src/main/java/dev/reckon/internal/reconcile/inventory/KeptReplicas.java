package dev.reckon.internal.reconcile.inventory;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Needs;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.DesiredState;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.record.Notes;
import java.util.Collections;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Carries the replicas that someone else has set over to a workload's replacement. That would otherwise start with one,
 * and a StatefulSet may delete the claims of the others. The count is on record for as long as neither exists, and for
 * such a StatefulSet, all the time.
 */
public record KeptReplicas(Notes record) {
    /** Call it before a child is deleted to be created anew. */
    public void beforeReplacing(StoredObject old, JsonObject declared) {
        JsonElement replicas = old.tree("spec").get("replicas");
        if (replicas != null && Trees.at(declared, "spec", "replicas") == null) {
            JsonObject note = Trees.object(record.get(NoteId.REPLICAS));
            note.add(nameOf(old.key()), replicas);
            record.put(NoteId.REPLICAS, note);
        }
    }

    /** Gives the body of a child that is about to be created the replicas of the one that it replaces. */
    public void restore(ObjectKey child, JsonObject body) {
        JsonElement replicas = Trees.at(record.get(NoteId.REPLICAS), nameOf(child));
        if (replicas != null && Trees.at(body, "spec", "replicas") == null) {
            JsonObject spec = Trees.object(body, "spec").deepCopy();
            spec.add("replicas", replicas);
            body.add("spec", spec);
        }
    }

    /** Takes in a child that exists, and is not being deleted. */
    void settled(StoredObject state, @Nullable DesiredState desired) {
        ObjectKey child = state.key();
        JsonObject spec = state.kind().is("apps", "StatefulSet") ? state.tree("spec") : new JsonObject();
        if (Trees.text(spec, "persistentVolumeClaimRetentionPolicy", "whenScaled")
                        .equals("Delete")
                && Trees.number(spec, 1, "replicas") > 1) {
            // Someone else may delete it at any time, as people do to change a field that is immutable.
            if (desired != null) {
                beforeReplacing(state, desired.body());
            }
            return;
        }
        JsonObject note = record.get(NoteId.REPLICAS);
        if (note != null && note.remove(nameOf(child)) != null) {
            store(note);
        }
    }

    /** Forgets the children that are no longer declared. */
    void keepOnly(Set<ObjectKey> declared) {
        JsonObject note = record.get(NoteId.REPLICAS);
        if (note != null
                && note.keySet()
                        .retainAll(declared.stream().map(KeptReplicas::nameOf).collect(Collectors.toSet()))) {
            store(note);
        }
    }

    private void store(JsonObject note) {
        record.putRegardless(Collections.singletonMap(NoteId.REPLICAS, note.isEmpty() ? null : note));
    }

    private static String nameOf(ObjectKey child) {
        return Needs.mark(child, new Ref("", ""));
    }
}
