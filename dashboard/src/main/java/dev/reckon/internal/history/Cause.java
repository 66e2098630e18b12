package dev.reckon.internal.history;

import dev.reckon.internal.cache.Change;
import dev.reckon.internal.controller.ResourceListener;
import dev.reckon.internal.controller.Trigger;
import dev.reckon.internal.model.FieldPaths;
import dev.reckon.internal.model.ManagedFields;
import dev.reckon.internal.model.StoredObject;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One reason for a pass.
 *
 * @param object kind and name of the object that changed, if one did
 * @param fields the paths that changed, never their values
 * @param manager the field manager that changed them, if it can be told
 * @param note free text, such as the reason given for a trigger from outside
 */
public record Cause(
        Trigger.Type type,
        @Nullable String object,
        List<String> fields,
        @Nullable String manager,
        @Nullable String note) {

    /** A cause that concerns no object. */
    public static Cause of(Trigger.Type type, @Nullable String note) {
        return new Cause(type, null, List.of(), null, note);
    }

    /** It compares objects, so call it under no lock. */
    static List<Cause> of(ResourceListener.Finished pass) {
        List<Cause> causes = new ArrayList<>();
        pass.triggers().forEach(trigger -> causes.add(of(trigger)));
        return causes;
    }

    private static Cause of(Trigger trigger) {
        Trigger.Type type = trigger.type();
        Change change = trigger.change();
        if (change == null) {
            return type == Trigger.Type.MANUAL || type == Trigger.Type.MORE
                    ? of(type, trigger.note())
                    : new Cause(type, trigger.note(), List.of(), null, null);
        }
        StoredObject before = change.before();
        StoredObject after = change.after();
        String object = change.key().toString();
        if (before == null || after == null) {
            return new Cause(type, object, List.of(), after == null ? null : ManagedFields.whoCreated(after), null);
        }
        List<List<String>> paths = FieldPaths.between(before, after);
        String manager = ManagedFields.whoChanged(before, after, paths.isEmpty() ? List.of() : paths.get(0));
        return new Cause(type, object, FieldPaths.render(paths), manager, null);
    }
}
