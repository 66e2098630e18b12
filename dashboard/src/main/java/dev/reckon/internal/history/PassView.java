package dev.reckon.internal.history;

import dev.reckon.internal.view.Result;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One finished pass.
 *
 * @param number counts this resource's passes from 1
 * @param generation the one that it worked from
 * @param repeats how many equal passes just before it are merged into it
 * @param totalWrites also counts those that a long list leaves out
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
        List<String> droppedFields,
        int totalWrites,
        @Nullable Thrown thrown,
        long generation,
        int repeats) {
    /**
     * What a pass threw.
     *
     * @param types its class, and then those of its causes
     * @param frames the application's own, innermost first
     * @param messages one for each of the types; empty where it has none
     */
    public record Thrown(List<String> types, List<String> frames, List<String> messages) {}
}
