package dev.reckon.internal.plan;

import dev.reckon.Ref;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What would become of one object, over all writes to it.
 *
 * @param ref with a star in place of the generated part of a name
 * @param cluster empty for that of the primary
 */
record PlannedChange(Action action, String kind, Ref ref, String cluster, List<Field> fields, boolean restartsPods) {
    enum Action {
        CREATE,
        UPDATE,
        RECREATE,
        DELETE
    }

    /** Both values are text for people, and null where the field is absent. */
    record Field(
            String path, @Nullable String before, @Nullable String after) {}

    boolean touches(Concern concern) {
        return switch (concern) {
            case CHANGES -> true;
            case DELETIONS -> action == Action.DELETE || action == Action.RECREATE;
            case RESTARTS -> restartsPods;
        };
    }

    /** Returns whether it makes an existing object a child. */
    boolean adopts() {
        return action == Action.UPDATE
                && fields.stream()
                        .anyMatch(field ->
                                field.before() == null && field.path().equals("metadata.labels." + Marks.RECONCILER));
    }

    /** Returns it without the marks and the owner reference that every adoption sets. */
    PlannedChange withoutAdoption() {
        return !adopts()
                ? this
                : new PlannedChange(
                        action,
                        kind,
                        ref,
                        cluster,
                        fields.stream()
                                .filter(field -> !field.path()
                                        .matches("metadata\\.(ownerReferences|(labels|annotations)\\.reckon\\.dev/).*"))
                                .toList(),
                        restartsPods);
    }

    String object() {
        return kind + " " + ref + ObjectKey.place(cluster);
    }
}
