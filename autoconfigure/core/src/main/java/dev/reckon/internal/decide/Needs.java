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
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The needs of a child, which are the children that it was declared after, as its annotations store them.
 *
 * @param current those that it was last written after; each has been ready once
 * @param former those that it came after before that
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
     * @param siblings the existing ones that it came after before
     */
    public static Needs whenWritten(Set<String> current, List<StoredObject> siblings, Ref owner) {
        Set<String> former =
                siblings.stream().map(other -> mark(other.key(), owner)).collect(Collectors.toCollection(HashSet::new));
        former.removeAll(current);
        return new Needs(current, former);
    }

    /**
     * Returns a test for the siblings that an existing child may still be using once it is written after other needs.
     * It is null if the child has dropped no need, which is nearly always so.
     */
    public static @Nullable Predicate<StoredObject> formerOf(StoredObject child, Set<String> current, Ref owner) {
        Needs stored = storedOn(child);

        return current.containsAll(stored.all()) ? null : other -> stored.contains(mark(other.key(), owner));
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

    boolean contains(String mark) {
        return current.contains(mark) || former.contains(mark);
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
