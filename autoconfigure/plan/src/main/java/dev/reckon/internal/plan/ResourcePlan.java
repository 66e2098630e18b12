package dev.reckon.internal.plan;

import dev.reckon.Ref;
import java.util.List;

/** What the pass of one resource would do. */
record ResourcePlan(String reconciler, String kind, Ref ref, List<PlannedChange> changes, List<Note> notes) {
    String object() {
        return kind + " " + ref;
    }
}
