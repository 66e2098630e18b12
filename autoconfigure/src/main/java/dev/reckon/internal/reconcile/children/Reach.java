package dev.reckon.internal.reconcile.children;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.status.PrimaryNotes;

/**
 * Whether a primary has children in other namespaces than its own. It is noted on the primary, since after a restart
 * nothing else could tell whether a namespace that is forbidden matters to it.
 */
final class Reach {
    private static final String NOTE = "other-namespaces";

    private final TrackedReads reads;
    private final PrimaryNotes notes;
    private final String home;
    private final boolean matters;
    private boolean noted;

    Reach(PassScope scope) {
        this.reads = scope.reads();
        this.notes = new PrimaryNotes(scope.primary(), reads.feeds().spec(), "children");
        this.home = scope.primary().current().ref().namespace();
        this.matters = !home.isEmpty() && scope.cluster().caches().watchesByNamespace();
    }

    /** Call it before any child is counted. */
    void recall() {
        if (matters && notes.get(NOTE) != null) {
            noted = true;
            reads.expectChildrenAnywhere();
        }
    }

    /** Call it before a child is written. */
    void extendTo(Ref child) {
        if (matters
                && !noted
                && !child.namespace().isEmpty()
                && !child.namespace().equals(home)) {
            notes.put(NOTE, new JsonObject());
            recall();
        }
    }
}
