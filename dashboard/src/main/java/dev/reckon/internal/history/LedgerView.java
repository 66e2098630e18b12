package dev.reckon.internal.history;

import dev.reckon.Ref;
import java.util.List;
import java.util.Optional;

/** Answers what the operator is doing, and why. No method holds a lock for longer than it takes to copy one entry. */
public interface LedgerView {
    /** Returns the state of this replica as a whole. */
    Overview overview();

    /** Returns every known resource, recently deleted ones included, in no particular order. */
    List<ResourceView> resources();

    /** Returns one resource with its passes and children. */
    Optional<ResourceDetail> resource(String reconciler, Ref ref);

    /** Asks the API server for what the operator does not watch of a resource. Only a page that is open does. */
    Inquiry inquire(String reconciler, Ref ref);

    /** Takes in that a page is open, for which it is worth a request to know that the cluster still works. */
    void isBeingWatched();
}
