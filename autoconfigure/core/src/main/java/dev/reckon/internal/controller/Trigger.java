package dev.reckon.internal.controller;

import dev.reckon.internal.cache.Change;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.RequeueReason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cause as it waits in the queue. Working out its fields is left to whoever shows it, to keep the watch's thread
 * free.
 */
public record Trigger(
        Type type, @Nullable Change change, @Nullable String note) {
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

    static Trigger of(Type type) {
        return new Trigger(type, null, null);
    }

    static Trigger of(RequeueReason reason) {
        return of(
                switch (reason) {
                    case TIMER -> Type.TIMER;
                    case RETRY -> Type.RETRY;
                    case CONFLICT -> Type.CONFLICT;
                    case WAITING -> Type.WAITING;
                    case PROBE -> Type.PROBE;
                });
    }

    static Trigger manual(String reason) {
        return new Trigger(Type.MANUAL, null, Texts.shorten(reason));
    }

    static Trigger served(KindId kind, boolean now) {
        return new Trigger(now ? Type.CREATED : Type.DELETED, null, "The kind " + kind.name());
    }

    /** Something has changed that is no object. */
    static Trigger changed(String what) {
        return new Trigger(Type.CHANGED, null, Texts.shorten(what));
    }

    static Trigger of(Change change) {
        Type type = change.after() == null ? Type.DELETED : change.before() == null ? Type.CREATED : Type.CHANGED;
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
}
