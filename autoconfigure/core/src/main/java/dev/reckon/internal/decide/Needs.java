package dev.reckon.internal.decide;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The needs of a child, which are the children that it was declared after, as its annotations store them.
 *
 * @param current those that it was last written after; each has been ready once
 * @param former those that it came after, mounted or read before that
 */
public record Needs(Set<String> current, Set<String> former) {
    public static final Needs NONE = new Needs(Set.of(), Set.of());

    public static Needs storedOn(StoredObject child) {
        Map<String, String> annotations = child.annotations();
        return new Needs(split(annotations.get(Marks.AFTER)), split(annotations.get(Marks.WAS_AFTER)));
    }

    /**
     * Returns what to store on a child that is written.
     *
     * @param state null if it does not exist
     * @param body its new fields; null if they are those that it has
     * @param exists tells whether a mark is that of a sibling. It is asked only if the child has dropped something,
     *     which is rare.
     */
    public static Needs whenWritten(
            Set<String> current,
            @Nullable StoredObject state,
            @Nullable JsonObject body,
            Ref owner,
            Predicate<String> exists) {
        Set<String> former = state == null ? new HashSet<>() : storedOn(state).all();
        if (state != null && body != null && body.has("spec")) {
            String namespace = state.ref().namespace();
            Set<ObjectKey> dropped = Workloads.inputsOf(state.tree("spec"), namespace, true);
            dropped.removeAll(Workloads.inputsOf(Trees.object(body, "spec"), namespace, true));
            dropped.forEach(input -> former.add(mark(input, owner)));
        }
        former.removeIf(mark -> current.contains(mark) || !exists.test(mark));
        return new Needs(current, former);
    }

    /** Names a child. The owner's namespace is left out, so that the name survives a restore into another. */
    public static String mark(ObjectKey child, Ref owner) {
        String kind = child.group().isEmpty() ? child.kind() : child.kind() + "." + child.group();
        String name = child.namespace().equals(owner.namespace()) ? child.name() : Marks.name(child.ref());
        return (child.cluster().isEmpty() ? "" : "@" + child.cluster() + " ") + kind + "/" + name.replace(",", "%2C");
    }

    public static String join(Set<String> marks) {
        return String.join(",", new TreeSet<>(marks));
    }

    public Set<String> all() {
        Set<String> all = new HashSet<>(current);
        all.addAll(former);
        return all;
    }

    /** Returns the marks of its needs in other clusters, each without its cluster. */
    public List<String> elsewhere() {
        return current.stream()
                .filter(mark -> mark.startsWith("@"))
                .map(mark -> mark.substring(mark.indexOf(' ') + 1))
                .toList();
    }

    private static Set<String> split(@Nullable String marks) {
        return marks == null || marks.isEmpty() ? Set.of() : Set.copyOf(List.of(marks.split(",", -1)));
    }
}
