package dev.reckon.internal.decide;

import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a child is tied to its owner.
 *
 * @param order children of a higher order are deleted first
 * @param prune whether it may be pruned; null if it was created, not declared
 * @param alwaysPrune whether it was declared with {@code PRUNE}
 */
public record Placement(int order, @Nullable Boolean prune, boolean alwaysPrune, boolean retain) {
    public static final Placement CREATED = new Placement(0, null, false, false);
    private static final Set<String> HOLDS_DATA = Set.of(
            "/PersistentVolumeClaim",
            "/PersistentVolume",
            "/Namespace",
            "apiextensions.k8s.io/CustomResourceDefinition");

    public static Placement storedOn(StoredObject child) {
        Map<String, String> annotations = child.annotations();
        String order = annotations.getOrDefault(Marks.ORDER, "");
        String prune = annotations.get(Marks.PRUNE);
        boolean retain = annotations.containsKey(Marks.RETAIN);
        // Format 1 shows the option only where it made a difference.
        boolean always = "true".equals(prune)
                && ("true".equals(annotations.get(Marks.ALWAYS_PRUNE)) || retain || holdsData(child.kind()));
        return new Placement(
                order.matches("\\d{1,9}") ? Integer.parseInt(order) : 0,
                prune == null ? null : prune.equals("true"),
                always,
                retain);
    }

    public static boolean holdsData(KindId kind) {
        return HOLDS_DATA.contains(kind.group() + "/" + kind.name());
    }

    public boolean mayPrune() {
        return Boolean.TRUE.equals(prune);
    }

    public Placement withOrder(int other) {
        return new Placement(other, prune, alwaysPrune, retain);
    }
}
