package dev.reckon.internal.view;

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
        Type type,
        @Nullable String object,
        List<String> fields,
        @Nullable String manager,
        @Nullable String note) {

    /** A cause that concerns no object. */
    public static Cause of(Type type, @Nullable String note) {
        return new Cause(type, null, List.of(), null, note);
    }

    /** The sorts of cause. The last five are requeues coming due. */
    public enum Type {
        CREATED,
        CHANGED,
        DELETED,
        /** The replica started, or became the leader. */
        STARTUP,
        RESYNC,
        /** A trigger from outside, through the registry. */
        MANUAL,
        /** Stands for further causes, too many to keep. */
        MORE,
        TIMER,
        RETRY,
        CONFLICT,
        WAITING,
        PROBE
    }
}
