package dev.reckon.internal.controller;

import dev.reckon.internal.model.ManagedFields;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.view.Loop;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Says what keeps a loop going, and how to end it. */
final class LoopText {
    private LoopText() {}

    /** @param sibling the other primary of this application that last changed the object, if one did */
    static Loop fight(Rewrites.Rewrite rewrite, String manager, @Nullable ObjectKey sibling, Instant since) {
        Rewrites.Field field = rewrite.field();
        StoredObject before = rewrite.write().before();
        StoredObject after = rewrite.write().after();
        boolean whole = field.path().equals(Rewrites.EXISTENCE);
        String found = before == null
                ? null
                : whole
                        ? ManagedFields.whoCreated(before)
                        : after == null ? null : ManagedFields.whoLost(before, after, field.path(), manager);
        String rival = found != null && !found.equals(manager) ? found : sibling == null ? null : sibling.toString();
        String what = (whole ? " keeps undoing the creation or deletion of " : " keeps reverting " + field + " of ")
                + field.object() + ". ";
        String cure = "Stop that writer, or leave the field unset in the reconciler.";
        String message = sibling != null
                ? "The pass for " + sibling + what + "Let only one of the two resources write it."
                : rival == null
                        ? "An unknown writer" + what + "It leaves no trace on the object, so look in the audit log. "
                                + cure
                        : "The field manager \"" + rival + "\"" + what + cure;
        return new Loop(Loop.Type.FIGHT, field.object().toString(), field.toString(), rival, since, message);
    }

    /** @param proven whether the field changes with no new input, as opposed to in answer to the writes */
    static Loop unstable(Rewrites.Field field, boolean proven, Instant since) {
        String message = proven
                ? "The reconciler gives " + field + " of " + field.object()
                        + " a new value on every pass. Derive it from the inputs, or generate it with once."
                : "The operator's own writes keep causing passes that write again, now " + field + " of "
                        + field.object()
                        + ". Write only what follows from the inputs, with no timestamp, counter or random name.";
        return new Loop(Loop.Type.UNSTABLE, field.object().toString(), field.toString(), null, since, message);
    }
}
