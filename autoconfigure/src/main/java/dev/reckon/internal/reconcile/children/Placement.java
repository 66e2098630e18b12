package dev.reckon.internal.reconcile.children;

import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a child is tied to its owner.
 *
 * @param order children of a higher order are deleted first
 * @param prune whether it may be pruned; null if it was created, not declared
 */
record Placement(int order, @Nullable Boolean prune, boolean retain) {
    static final Placement CREATED = new Placement(0, null, false);

    static Placement storedOn(StoredObject child) {
        Map<String, String> annotations = child.annotations();
        String order = annotations.getOrDefault(Marks.ORDER, "");
        String prune = annotations.get(Marks.PRUNE);
        return new Placement(
                order.matches("\\d{1,9}") ? Integer.parseInt(order) : 0,
                prune == null ? null : prune.equals("true"),
                annotations.containsKey(Marks.RETAIN));
    }
}
