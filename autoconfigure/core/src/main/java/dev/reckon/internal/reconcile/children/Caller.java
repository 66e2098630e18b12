package dev.reckon.internal.reconcile.children;

import dev.reckon.internal.cluster.LentParts;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.reconcile.outside.Outside;
import java.util.function.Consumer;

/**
 * The reconciler's side of a pass: whether its code may run, and where what it says and throws goes.
 *
 * @param onThrow hears what the methods of a child throw at the reconciler
 */
public record Caller(
        PassGuard guard, Outside outside, Announcer announcer, LentParts lent, Consumer<RuntimeException> onThrow) {
    public Redactor redactor() {
        return announcer.redactor();
    }

    /** Returns it for the children in another cluster. */
    public Caller in(String cluster) {
        return new Caller(guard, outside, announcer.in(cluster), lent, onThrow);
    }
}
