package dev.reckon.internal.reconcile.outside;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.codec.MergePatch;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.record.StoredRecord;
import dev.reckon.internal.spec.OperatorSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An object that primaries hold for their clean-ups, as their records name it. */
public record HeldObject(KindId kind, Ref ref) {
    static final String OBJECTS = "objects";

    private static final int MOST_NAMED = 5;

    /** Returns what a primary holds. One that has lost its finalizer gets no clean-up, and so holds nothing. */
    public static Set<HeldObject> heldBy(@Nullable StoredObject primary, OperatorSpec spec) {
        return primary == null || Collections.disjoint(primary.finalizers(), spec.finalizers())
                ? Set.of()
                : parse(new StoredRecord(primary, spec.names(), true).claimed().get(NoteId.HELD), spec);
    }

    /** Reads a note. It is not signed, so only the kinds that the reconciler declares count. */
    static Set<HeldObject> parse(@Nullable JsonObject note, OperatorSpec spec) {
        Set<HeldObject> held = new HashSet<>();
        for (String entry : Trees.texts(note, OBJECTS)) {
            String[] parts = entry.split("/", 3);
            spec.classes().stream()
                    .map(KindId::of)
                    .filter(kind ->
                            parts.length == 3 && parts[2].matches("[^/%]*[^/%.]") && parts[0].equals(nameOf(kind)))
                    .findFirst()
                    .ifPresent(kind -> held.add(new HeldObject(kind, new Ref(parts[1], parts[2]))));
        }
        return held;
    }

    /**
     * Returns the patch that marks an object as held by some primaries, or with none, lets it go; empty if it is so.
     */
    public static JsonObject patch(StoredObject object, OperatorSpec spec, Collection<StoredObject> holders) {
        JsonObject before = object.tree("metadata");
        JsonObject after = before.deepCopy();
        List<String> finalizers = new ArrayList<>(object.finalizers());

        for (String name : holders.isEmpty() ? spec.names() : List.<String>of()) {
            Trees.object(after, "labels").remove(Marks.held(name));
            Trees.object(after, "annotations").remove(Marks.heldBy(name));
            finalizers.remove(Marks.held(name));
        }
        if (!holders.isEmpty()) {
            Trees.ensure(after, "labels").addProperty(Marks.held(spec.name()), "true");
            Trees.ensure(after, "annotations")
                    .addProperty(
                            Marks.heldBy(spec.name()),
                            holders.stream()
                                    .map(StoredObject::toString)
                                    .sorted()
                                    .limit(MOST_NAMED)
                                    .collect(Collectors.joining(
                                            ", ", "", holders.size() > MOST_NAMED ? " and others" : "")));
            // The server takes no new finalizer on an object that is being deleted.
            if (!object.isDeleting() && !finalizers.contains(Marks.held(spec.name()))) {
                finalizers.add(Marks.held(spec.name()));
            }
        }
        if (!finalizers.equals(object.finalizers())) {
            after.add("finalizers", Trees.strings(finalizers));
        }
        JsonObject patch = MergePatch.between(before, after);
        return patch.isEmpty() ? patch : Trees.holding("metadata", patch);
    }

    /** Returns it as a note has it. */
    public String entry() {
        return nameOf(kind) + "/" + ref.namespace() + "/" + ref.name();
    }

    private static String nameOf(KindId kind) {
        return kind.group().isEmpty() ? kind.name() : kind.name() + "." + kind.group();
    }
}
