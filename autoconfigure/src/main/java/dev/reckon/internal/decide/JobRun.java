package dev.reckon.internal.decide;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.StoredObject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How far a Job had got when it was last seen. It is kept with the primary, since a Job that has expired is gone.
 *
 * @param digest of its declaration; empty if that is not known
 * @param once when it was created, if it was declared with {@code runOnce}; else empty
 * @param keptUntil the time before which it cannot have expired; empty if it has ended
 */
public record JobRun(State state, String digest, String once, String keptUntil) {
    /** As stored, but for the case. */
    public enum State {
        RUNNING,
        COMPLETE,
        FAILED
    }

    public static JobRun of(StoredObject job, String digest, boolean once) {
        String created = job.metadataText("creationTimestamp");
        State state = stateOf(job);
        return new JobRun(
                state,
                digest,
                once ? created : "",
                once || state != State.RUNNING
                        ? ""
                        : Instant.parse(created)
                                .plusSeconds(timeToLive(job.tree("spec")))
                                .toString());
    }

    public static JobRun parse(JsonObject note) {
        State state = switch (Trees.text(note, "state")) {
            case "Complete" -> State.COMPLETE;
            case "Failed" -> State.FAILED;
            default -> State.RUNNING;
        };
        return new JobRun(state, Trees.text(note, "digest"), Trees.text(note, "once"), Trees.text(note, "keptUntil"));
    }

    /** Returns a negative number if a Job with this spec does not expire. */
    public static long timeToLive(JsonObject spec) {
        return Trees.number(spec, -1, "ttlSecondsAfterFinished");
    }

    public JsonObject toJson() {
        JsonObject note = Trees.of(
                "state",
                state.name().charAt(0) + state.name().substring(1).toLowerCase(Locale.ROOT),
                "digest",
                digest,
                "once",
                once,
                "keptUntil",
                keptUntil);
        note.entrySet()
                .removeIf(member -> !member.getKey().equals("digest")
                        && Trees.text(member.getValue()).isEmpty());
        return note;
    }

    public boolean isOnce() {
        return !once.isEmpty();
    }

    /**
     * Returns this run as it ended, for a Job that is gone or going, or null if the Job is to be created anew.
     *
     * @param declared the digest of its declaration; null if that may not be built now
     * @param last its last state, if a watch saw it
     */
    public @Nullable JobRun ended(Mode mode, @Nullable String declared, @Nullable StoredObject last, Instant now) {
        if (declared != null && !digest.isEmpty() && !digest.equals(declared)) {
            return null;
        }
        String known = declared != null ? declared : digest;
        if (state != State.RUNNING || last == null) {
            // One that is gone before it can have expired was deleted, and that asks for another run.
            boolean deleted = state == State.RUNNING
                    && mode != Mode.RUN_ONCE
                    && now.truncatedTo(ChronoUnit.SECONDS).toString().compareTo(keptUntil) < 0;
            return deleted ? null : new JobRun(state, known, once, keptUntil);
        }
        return stateOf(last) == State.RUNNING ? null : of(last, known, mode == Mode.RUN_ONCE);
    }

    /** Returns the decision on a Job whose run is over. The annotation is the one that holds the run. */
    public Decision verdict(String annotation) {
        return switch (state) {
            case COMPLETE -> new Decision.Hold(Why.JOB_COMPLETED.of());
            case FAILED -> new Decision.Refuse(Why.JOB_FAILED.of(annotation), null);
            case RUNNING -> new Decision.Refuse(Why.JOB_UNSEEN.of(annotation), null);
        };
    }

    static State stateOf(StoredObject job) {
        return switch (Readiness.job(job.tree("status")).status()) {
            case READY -> State.COMPLETE;
            case FAILED -> State.FAILED;
            default -> State.RUNNING;
        };
    }
}
