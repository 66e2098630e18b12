package dev.reckon.internal.decide;

import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.view.ChildState;
import java.util.List;

/**
 * Where a child stands.
 *
 * @param why a clause about the child, with no full stop; may be empty when it is ready
 */
public record ChildStatus(ChildState status, String why) {
    public static final ChildStatus READY = new ChildStatus(ChildState.READY, "");

    public static final ChildStatus NOT_LOOKED_AT =
            new ChildStatus(ChildState.NOT_LOOKED_AT, "the pass ended before it was looked at");

    public static ChildStatus waiting(String why) {
        return new ChildStatus(ChildState.WAITING, why);
    }

    public static ChildStatus failed(String why) {
        return of(ChildState.FAILED, why);
    }

    /** Drops the full stop that the server's text may end in. */
    public static ChildStatus of(ChildState status, String why) {
        return new ChildStatus(status, why.endsWith(".") ? why.substring(0, why.length() - 1) : why);
    }

    public static ChildStatus terminating(StoredObject child) {
        return new ChildStatus(
                ChildState.DELETING, Why.TERMINATING.of(holders(child)).toString());
    }

    /** Returns the end of a clause that names the finalizers of an object; empty if it has none. */
    public static String holders(StoredObject child) {
        List<String> finalizers = child.finalizers();
        return finalizers.isEmpty() ? "" : ", and held by " + Marks.describeFinalizers(child, finalizers);
    }
}
