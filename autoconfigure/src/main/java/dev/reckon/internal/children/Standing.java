package dev.reckon.internal.children;

import dev.reckon.internal.json.Raw;
import dev.reckon.internal.view.ChildView;
import java.util.List;

/**
 * Where a child stands.
 *
 * @param why a clause about the child, with no full stop; empty when it is ready
 */
record Standing(ChildView.Status status, String why) {
    static final Standing READY = new Standing(ChildView.Status.READY, "");

    static Standing waiting(String why) {
        return new Standing(ChildView.Status.WAITING, why);
    }

    static Standing failed(String why) {
        return new Standing(ChildView.Status.FAILED, why.endsWith(".") ? why.substring(0, why.length() - 1) : why);
    }

    static Standing terminating(Raw child) {
        List<String> finalizers = child.finalizers();
        return new Standing(
                ChildView.Status.DELETING,
                "it is being deleted" + (finalizers.isEmpty() ? "" : ", and held by " + String.join(", ", finalizers)));
    }
}
