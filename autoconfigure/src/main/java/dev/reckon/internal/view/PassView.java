package dev.reckon.internal.view;

import java.time.Instant;
import java.util.List;

/**
 * One finished pass.
 *
 * @param number counts this resource's passes from 1
 * @param droppedFields what the reconciler changed in the primary, and the failure kept from being written
 */
public record PassView(
        long number,
        Instant startedAt,
        double durationMillis,
        Result result,
        String message,
        List<Cause> causes,
        List<Write> writes,
        List<String> droppedFields) {

    /** How a pass ended. */
    public enum Result {
        SUCCESS,
        WAITING,
        /** The resource changed under the pass, whose remaining writes were dropped. */
        CONFLICT,
        ERROR,
        TERMINAL,
        TIMEOUT
    }
}
