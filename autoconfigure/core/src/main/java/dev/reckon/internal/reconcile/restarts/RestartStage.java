package dev.reckon.internal.reconcile.restarts;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a primary stands among the staged restarts. It is stored in a condition, so it outlasts a failover. */
public enum RestartStage {
    NONE("", ""),
    /** Its owner's edit has not been ready yet, so a restart may still be part of that. */
    EDITED("Edited", "Its last edit is under way, so its restarts are not staged."),
    QUEUED("Queued", "Its Pods are due for a restart, which waits for a place under reckon.restarts.max-concurrent."),
    /** It holds a place. */
    RESTARTING(
            "Restarting",
            "Its Pods are being restarted. It keeps its place until what was ready before is ready again.");

    public static final String CONDITION = "StagedRestart";

    private final String reason;
    private final String message;

    RestartStage(String reason, String message) {
        this.reason = reason;
        this.message = message;
    }

    public static RestartStage of(@Nullable JsonObject condition) {
        return Stream.of(values())
                .filter(each -> each.reason.equals(Trees.text(condition, "reason")))
                .findFirst()
                .orElse(NONE);
    }

    public String reason() {
        return reason;
    }

    public String message() {
        return message;
    }

    /**
     * Returns the stage that follows this one.
     *
     * @param edited whether the primary's owner has asked for what the pass did
     * @param queued whether the pass wanted a place, and got none
     */
    public RestartStage after(boolean ready, boolean edited, boolean queued) {
        if (queued) {
            return QUEUED;
        } else if (ready) {
            return NONE;
        }
        // An edit does not free a place, or a bad version would go on to the next resource.
        return this == RESTARTING ? this : edited ? EDITED : NONE;
    }
}
