package dev.reckon.internal.reconcile.children;

import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.view.ChildView;
import java.util.List;

/**
 * Where a child stands.
 *
 * @param why a clause about the child, with no full stop; may be empty when it is ready
 */
record ChildStatus(ChildView.Status status, String why) {
    static final ChildStatus READY = new ChildStatus(ChildView.Status.READY, "");

    static final ChildStatus NOT_LOOKED_AT =
            new ChildStatus(ChildView.Status.NOT_LOOKED_AT, "the pass ended before it was looked at");

    static ChildStatus waiting(String why) {
        return new ChildStatus(ChildView.Status.WAITING, why);
    }

    static ChildStatus held(String what, DeclaredChild<?> need) {
        return new ChildStatus(ChildView.Status.HELD, what + " is held back until " + need + " is ready");
    }

    static ChildStatus failed(String why) {
        return new ChildStatus(ChildView.Status.FAILED, why.endsWith(".") ? why.substring(0, why.length() - 1) : why);
    }

    static ChildStatus terminating(StoredObject child) {
        List<String> finalizers = child.finalizers();
        return new ChildStatus(
                ChildView.Status.DELETING,
                "it is being deleted" + (finalizers.isEmpty() ? "" : ", and held by " + String.join(", ", finalizers)));
    }
}
