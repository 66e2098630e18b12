package dev.reckon.internal.reconcile.record;

import com.google.gson.JsonObject;
import dev.reckon.CustomResource;
import dev.reckon.TerminalException;
import dev.reckon.internal.codec.Codec;
import dev.reckon.internal.codec.MergePatch;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.spec.OperatorSpec;
import java.util.Optional;

/** The spec with which a primary was last ready, for a reconciler that asks to have it kept. */
public record KeptSpec(PrimaryRecord record, OperatorSpec operator) {
    // All annotations together may take 256 KB, and kubectl keeps a copy of the spec there too.
    private static final int LARGEST = 64 * 1024;

    /** Throws if a primary's spec cannot be kept. Call it first, so that no such spec is rolled out. */
    public void requireRoom(StoredObject primary) {
        int size = operator.keepsSpec() ? Trees.bytes(primary.tree("spec")).length : 0;
        if (size > LARGEST) {
            throw new TerminalException("The spec takes " + size + " bytes, and keepsSpec can keep " + LARGEST
                    + ". Move the large part into a ConfigMap, and name that in the spec.");
        }
    }

    /** Keeps the spec of a primary that is about to be reported as ready, with the changes of its pass. */
    public void keep(StoredObject primary, JsonObject changes) {
        if (operator.keepsSpec()) {
            JsonObject object = Trees.holding("spec", primary.tree("spec"));
            MergePatch.apply(object, changes.deepCopy());
            JsonObject note = Trees.of("apiVersion", primary.kind().apiVersion());
            note.add("spec", Trees.object(object, "spec"));
            record.put(NoteId.LAST_READY_SPEC, note);
        }
    }

    /** Returns it as the spec of the primary's class, or nothing if there is none that this class can hold. */
    public Optional<Object> get(StoredObject primary) {
        if (!operator.keepsSpec()) {
            throw new TerminalException(operator.type().getSimpleName()
                    + " calls lastReadySpec(), but no spec is kept. Add keepsSpec = true to its @Operator.");
        }
        JsonObject note = record.get(NoteId.LAST_READY_SPEC);
        if (note == null
                || !Trees.text(note.remove("apiVersion")).equals(primary.kind().apiVersion())) {
            return Optional.empty();
        }
        try {
            return Optional.of(
                    ((CustomResource<?, ?>) Codec.decode(Trees.bytes(note), operator.primary(), primary)).spec());
        } catch (UnfitObjectException classHasChanged) {
            // An error here would last for good, since no pass could get as far as keeping a new spec.
            return Optional.empty();
        }
    }
}
