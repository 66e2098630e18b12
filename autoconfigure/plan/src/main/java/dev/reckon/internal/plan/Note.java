package dev.reckon.internal.plan;

import java.util.Set;

/**
 * Something that a plan says besides its changes.
 *
 * @param hides what may happen there although the plan does not list it
 */
record Note(Type type, String text, Set<Concern> hides) {
    static final Set<Concern> ANYTHING = Set.of(Concern.values());

    enum Type {
        /** It is sure to happen, although it is no write of the operator's. */
        BREAKING,
        /** A change outside the cluster, which the reconciler has stated. */
        OUTSIDE,
        REFUSED,
        FAILED,
        SKIPPED,
        UNKNOWN,
        STAGED,
        WARNING,
        EVENT
    }

    /** Returns whether what it hides is sure to happen. */
    boolean isCertain() {
        return type == Type.BREAKING || type == Type.OUTSIDE;
    }
}
