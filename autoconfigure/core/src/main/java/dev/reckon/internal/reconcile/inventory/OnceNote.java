package dev.reckon.internal.reconcile.inventory;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The inventory's entry for a {@code once} child that has stood beside data.
 *
 * @param uid of the primary that last saw the child. Another one was restored, and its data may be yet to come.
 * @param keys those under which the child had values when it was first noted
 * @param claimsIn the namespaces in which the primary's StatefulSets have made claims that outlast them
 */
public record OnceNote(String uid, Set<String> keys, Set<String> claimsIn) {
    private static final int MOST_KEYS = 20;

    /** Returns the entry for a child that is there, given its earlier one. */
    public static OnceNote of(
            StoredObject child, StoredObject primary, Set<String> claimsIn, @Nullable OnceNote earlier) {
        return new OnceNote(
                primary.uid(),
                earlier != null
                        ? earlier.keys
                        : filledKeys(child).stream().limit(MOST_KEYS).collect(Collectors.toSet()),
                claimsIn);
    }

    public static OnceNote parse(JsonObject note) {
        return new OnceNote(Trees.text(note, "uid"), Trees.texts(note, "keys"), Trees.texts(note, "claimsIn"));
    }

    public JsonObject toJson() {
        JsonObject note = Trees.of("uid", uid);
        note.add("keys", Trees.strings(new TreeSet<>(keys)));
        note.add("claimsIn", Trees.strings(new TreeSet<>(claimsIn)));
        return note;
    }

    /**
     * Returns the refusal of a child that has vanished or been emptied, or null if it may be used or made again.
     *
     * @param hasData whether any of the primary's children may hold data now
     * @param annotation the one that holds this entry
     */
    public @Nullable Decision verdict(
            @Nullable StoredObject child, StoredObject primary, boolean hasData, String annotation) {
        if (!hasData && claimsIn.isEmpty() && uid.equals(primary.uid())) {
            return null;
        } else if (child == null) {
            return new Decision.Refuse(Why.ONCE_VANISHED.of(annotation), null);
        }
        Set<String> filled = filledKeys(child);
        Set<String> lost = new TreeSet<>(keys);
        lost.removeAll(filled);
        // A ConfigMap is often made once for people to edit, so they may take some of it away.
        boolean emptied = !lost.isEmpty() && (child.kind().equals(KindId.SECRET) || filled.isEmpty());
        return emptied
                ? new Decision.Refuse(Why.ONCE_EMPTIED.of("its value for " + String.join(", ", lost), annotation), null)
                : null;
    }

    private static Set<String> filledKeys(StoredObject child) {
        JsonObject data = child.tree("data");
        return data.keySet().stream()
                .filter(key -> !Trees.text(data, key).isEmpty())
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
