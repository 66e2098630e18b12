package dev.reckon.internal.decide;

import com.google.gson.JsonObject;
import dev.reckon.ChildOption;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a child is tied to its primary.
 *
 * @param order children of a higher order are deleted first
 * @param prune false if it was declared with {@code once}, or is retained, or is data without {@code PRUNE}; null if it
 *     was created, not declared
 * @param alwaysPrune whether it was declared with {@code PRUNE}
 * @param cascade whether it was declared with {@code CASCADE} or {@code DISCARD_DATA}
 * @param retain whether it is marked to be kept, by {@code RETAIN} or by Helm's annotation
 * @param detached whether only its marks tie it, although it is not retained
 */
public record Placement(
        int order, @Nullable Boolean prune, boolean alwaysPrune, boolean cascade, boolean retain, boolean detached) {
    public static final Placement CREATED = new Placement(0, null, false, false, false, false);

    private static final Pattern ORDER = Pattern.compile("\\d{1,9}");
    private static final String HELM_POLICY = "helm.sh/resource-policy";

    public static Placement declared(KindId kind, int order, Mode mode, Set<ChildOption> options) {
        boolean always = options.contains(ChildOption.PRUNE);
        boolean cascade = options.contains(ChildOption.CASCADE) || options.contains(ChildOption.DISCARD_DATA);
        Placement placement =
                new Placement(order, Stake.holdsData(kind) ? always : mode != Mode.ONCE, always, cascade, false, false);
        return options.contains(ChildOption.RETAIN) ? placement.retained() : placement;
    }

    public static Placement storedOn(StoredObject child) {
        Map<String, String> annotations = child.annotations();
        String order = annotations.getOrDefault(Marks.ORDER, "");
        String prune = annotations.getOrDefault(Marks.PRUNE, annotations.containsKey(Marks.DIGEST) ? "true" : null);
        Placement placement = new Placement(
                ORDER.matcher(order).matches() ? Integer.parseInt(order) : 0,
                prune == null ? null : prune.equals("true"),
                "true".equals(annotations.get(Marks.ALWAYS_PRUNE)),
                "true".equals(annotations.get(Marks.CASCADE)),
                false,
                annotations.containsKey(Marks.OWNER_UID) && !child.hasController());
        return annotations.containsKey(Marks.RETAIN) || isKeep(annotations.get(HELM_POLICY))
                ? placement.retained()
                : placement;
    }

    /** Returns this for an object that is about to be written, which may carry Helm's annotation. */
    public Placement of(JsonObject body) {
        return isKeep(Trees.text(body, "metadata", "annotations", HELM_POLICY)) ? retained() : this;
    }

    /**
     * Returns this for what exists under the child's name. A child that has been detached stays so. One that a clean-up
     * makes is detached too, because a foreground deletion of its primary would collect it at once, and the clean-up
     * would make it again.
     */
    public Placement over(@Nullable StoredObject state, StoredObject primary) {
        if (state == null) {
            return detachedIf(primary.isDeleting());
        }
        Map<String, String> annotations = state.annotations();
        return isKeep(annotations.get(HELM_POLICY))
                ? retained()
                : detachedIf(annotations.containsKey(Marks.OWNER_UID)
                        && !annotations.containsKey(Marks.RETAIN)
                        && !state.hasController());
    }

    public Placement detachedIf(boolean condition) {
        return condition && !retain ? new Placement(order, prune, alwaysPrune, cascade, false, true) : this;
    }

    /** Returns whether a declaration made it, as opposed to {@code create}. */
    public boolean wasDeclared() {
        return prune != null;
    }

    public boolean mayPrune() {
        return Boolean.TRUE.equals(prune);
    }

    /** Returns whether this lets a child be deleted in a case in which another placement would not. */
    public boolean allowsMoreThan(Placement other) {
        return (other.retain && !retain) || (cascade && !other.cascade) || (alwaysPrune && !other.alwaysPrune);
    }

    /** Returns this without what one placement allows and a later one does not. */
    public Placement narrowedLike(Placement earlier, Placement later) {
        return later.retain && !earlier.retain
                ? retained()
                : new Placement(
                        order,
                        prune,
                        alwaysPrune && (later.alwaysPrune || !earlier.alwaysPrune),
                        cascade && (later.cascade || !earlier.cascade),
                        retain,
                        detached);
    }

    public Placement withoutConsent() {
        return narrowedLike(this, CREATED);
    }

    public Placement withOrder(int other) {
        return new Placement(other, prune, alwaysPrune, cascade, retain, detached);
    }

    public Placement retained() {
        return new Placement(order, prune == null ? null : false, false, false, true, false);
    }

    // Helm ignores case and spaces here too.
    private static boolean isKeep(@Nullable String policy) {
        return policy != null && policy.strip().equalsIgnoreCase("keep");
    }
}
