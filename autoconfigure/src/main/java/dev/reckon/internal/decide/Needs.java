package dev.reckon.internal.decide;

import dev.reckon.Ref;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The children that one child came after, as it stores them.
 *
 * @param current those that it was last written after; each has been ready once
 * @param former those that it came after before that
 */
public record Needs(Set<String> current, Set<String> former) {
    public static final Needs NONE = new Needs(Set.of(), Set.of());

    /** Returns null for a child of format 1 that came after something, as it does not say what. */
    public static @Nullable Needs storedOn(StoredObject child) {
        Map<String, String> annotations = child.annotations();
        if (!annotations.containsKey(Marks.AFTER) && Placement.storedOn(child).order() > 0) {
            return null;
        }
        return new Needs(split(annotations.get(Marks.AFTER)), split(annotations.get(Marks.WAS_AFTER)));
    }

    /** Names a child. The owner's namespace is left out, so that the name survives a restore into another. */
    public static String mark(ObjectKey child, Ref owner) {
        String kind = child.group().isEmpty() ? child.kind() : child.kind() + "." + child.group();
        String name = child.namespace().equals(owner.namespace()) ? child.name() : Marks.name(child.ref());
        return kind + "/" + name.replace(",", "%2C");
    }

    public static String join(Set<String> marks) {
        return String.join(",", new TreeSet<>(marks));
    }

    public Set<String> all() {
        Set<String> all = new HashSet<>(current);
        all.addAll(former);
        return all;
    }

    private static Set<String> split(@Nullable String marks) {
        return marks == null || marks.isEmpty() ? Set.of() : Set.copyOf(List.of(marks.split(",", -1)));
    }
}
