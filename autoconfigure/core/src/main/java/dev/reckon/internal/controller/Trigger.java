package dev.reckon.internal.controller;

import dev.reckon.internal.cache.Change;
import dev.reckon.internal.model.FieldPaths;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ManagedFields;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.Cause;
import dev.reckon.internal.view.RequeueReason;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A cause as it waits in the queue. Working out its fields is left to the worker, to keep the watch's thread free. */
record Trigger(
        Cause.Type type, @Nullable Change change, @Nullable String note) {
    private static final Map<Cause.Type, Cause> PLAIN = new ConcurrentHashMap<>();

    static Trigger of(Cause.Type type) {
        return new Trigger(type, null, null);
    }

    static Trigger of(RequeueReason reason) {
        return of(
                switch (reason) {
                    case TIMER -> Cause.Type.TIMER;
                    case RETRY -> Cause.Type.RETRY;
                    case CONFLICT -> Cause.Type.CONFLICT;
                    case WAITING -> Cause.Type.WAITING;
                    case PROBE -> Cause.Type.PROBE;
                });
    }

    static Trigger manual(String reason) {
        return new Trigger(Cause.Type.MANUAL, null, Texts.shorten(reason));
    }

    static Trigger served(KindId kind, boolean now) {
        return new Trigger(now ? Cause.Type.CREATED : Cause.Type.DELETED, null, "The kind " + kind.name());
    }

    /** Something has changed that is no object. */
    static Trigger changed(String what) {
        return new Trigger(Cause.Type.CHANGED, null, Texts.shorten(what));
    }

    static Trigger of(Change change) {
        Cause.Type type = change.after() == null
                ? Cause.Type.DELETED
                : change.before() == null ? Cause.Type.CREATED : Cause.Type.CHANGED;
        return new Trigger(type, change, null);
    }

    /** Returns the object that changed, if one did. */
    @Nullable
    ObjectKey key() {
        return change == null ? null : change.key();
    }

    /** Returns what it shares with the triggers that say much the same. */
    Object subject() {
        StoredObject before = change == null ? null : change.before();
        return change == null
                ? this
                : List.of(
                        type,
                        change.key(),
                        before != null && before.generation() != change.latest().generation());
    }

    /** An object that a list brings may have had several writers already. */
    static @Nullable String creatorOf(StoredObject object) {
        return object.managedFields().size() == 1
                ? Texts.printable(object.managedFields().get(0).manager())
                : null;
    }

    Cause describe() {
        if (change == null && note != null && type != Cause.Type.MANUAL) {
            return new Cause(type, note, List.of(), null, null);
        } else if (change == null) {
            return note == null ? PLAIN.computeIfAbsent(type, same -> Cause.of(type, null)) : Cause.of(type, note);
        }
        StoredObject before = change.before();
        StoredObject after = change.after();
        String object = change.key().toString();
        if (after == null) {
            return new Cause(type, object, List.of(), null, null);
        } else if (before == null) {
            return new Cause(type, object, List.of(), creatorOf(after), null);
        }
        List<List<String>> paths = FieldPaths.between(before, after);
        String manager = ManagedFields.whoChanged(before, after, paths.isEmpty() ? List.of() : paths.get(0));
        return new Cause(type, object, FieldPaths.render(paths), manager, null);
    }
}
