package dev.reckon.internal.reconcile.outside;

import java.util.List;
import java.util.stream.Stream;

/**
 * What a reconciler has told its pass of the changes that it makes outside the cluster.
 *
 * @param askedForPlan whether it has called {@code isPlan}, and so may have left something undone
 * @param saidEitherWay whether it has named a change, or said that there is none
 */
public record OutsideChanges(boolean askedForPlan, boolean saidEitherWay, List<String> changes) {
    public static final OutsideChanges NONE = new OutsideChanges(false, false, List.of());

    OutsideChanges asked() {
        return new OutsideChanges(true, saidEitherWay, changes);
    }

    OutsideChanges stated() {
        return new OutsideChanges(askedForPlan, true, changes);
    }

    OutsideChanges with(String change) {
        return new OutsideChanges(
                askedForPlan,
                true,
                Stream.concat(changes.stream(), Stream.of(change)).toList());
    }
}
