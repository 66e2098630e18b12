package dev.reckon.internal.observe;

import dev.reckon.internal.view.Loop;
import dev.reckon.internal.view.PassView;
import dev.reckon.internal.view.RequeueReason;
import dev.reckon.internal.view.Write;

/** Hears of each thing that is counted or timed, as it happens. */
public interface Meters {
    Meters NONE = new Meters() {};

    default void pass(String reconciler, PassView.Result result, long nanos) {}

    default void queueWait(String reconciler, long nanos) {}

    default void requeue(String reconciler, RequeueReason reason) {}

    default void write(String reconciler, Write.Outcome outcome) {}

    default void loop(String reconciler, Loop.Type type) {}

    /** Counts a request. The code is 0 if there was no answer. */
    default void request(String verb, int code) {}

    default void watchStart(String resource) {}

    default void watchRestart(String resource, WatchEnd reason) {}

    /** Why a watch had to be opened again. */
    enum WatchEnd {
        CLOSED,
        EXPIRED,
        SILENT,
        ERROR
    }
}
