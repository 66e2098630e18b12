package dev.reckon.internal.reconcile.inventory;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Mode;
import dev.reckon.internal.decide.Readiness;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.Versions;
import dev.reckon.internal.reconcile.children.DesiredState;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How far a Job had got when it was last seen. It is kept with the primary, since a Job can expire or be tidied away.
 *
 * @param digest of its declaration; empty if that is not known
 * @param once when it was created, if it was declared with {@code runOnce}; else empty
 * @param keptUntil the time before which it cannot have expired; empty if it has ended
 * @param since the primary's UID and the version of the Jobs just before this one was to be created, with a slash
 *     between them; empty once the Job is known to have existed
 */
public record JobRun(State state, String digest, String once, String keptUntil, String since) {
    /** As stored, but for the case. */
    public enum State {
        RUNNING,
        COMPLETE,
        FAILED
    }

    public static JobRun of(StoredObject job, String digest, boolean once) {
        return of(
                stateOf(job), digest, once, Instant.parse(job.metadataText("creationTimestamp")), job.tree("spec"), "");
    }

    /** Returns what to record before a Job is created. */
    public static JobRun intended(Mode mode, DesiredState job, Instant now, String since) {
        JsonObject spec = Trees.object(job.body(), "spec");
        boolean once = mode == Mode.RUN_ONCE;
        return of(State.RUNNING, once ? "" : job.declared(), once, now.truncatedTo(ChronoUnit.SECONDS), spec, since);
    }

    private static JobRun of(State state, String digest, boolean once, Instant created, JsonObject spec, String since) {
        return new JobRun(
                state,
                digest,
                once ? created.toString() : "",
                once || state != State.RUNNING
                        ? ""
                        : created.plusSeconds(Math.max(0, timeToLive(spec))).toString(),
                since);
    }

    public static JobRun parse(JsonObject note) {
        State state = switch (Trees.text(note, "state")) {
            case "Complete" -> State.COMPLETE;
            case "Failed" -> State.FAILED;
            default -> State.RUNNING;
        };
        return new JobRun(
                state,
                Trees.text(note, "digest"),
                Trees.text(note, "once"),
                Trees.text(note, "keptUntil"),
                Trees.text(note, "since"));
    }

    /** Returns a negative number if a Job with this spec does not expire. */
    private static long timeToLive(JsonObject spec) {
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
                keptUntil,
                "since",
                since);
        note.entrySet()
                .removeIf(member -> !member.getKey().equals("digest")
                        && Trees.text(member.getValue()).isEmpty());
        return note;
    }

    /** Returns whether this says no more than another, so that storing it in that one's place would be a waste. */
    public boolean addsNothingTo(@Nullable JobRun other) {
        return other != null && state == other.state && digest.equals(other.digest) && isOnce() == other.isOnce();
    }

    /** Returns whether a state of a Job can be of this run, and not of an earlier one under its name. */
    public boolean mayBe(StoredObject job) {
        return since.isEmpty() || Versions.isNewer(job.version(), since.substring(since.indexOf('/') + 1));
    }

    /** Returns this run for a Job that is known to have existed. */
    public JobRun started() {
        return new JobRun(state, digest, once, keptUntil, "");
    }

    public boolean isOnce() {
        return !once.isEmpty();
    }

    /** Returns whether a Job has failed and never expires, so that whoever deletes it asks for another run. */
    public static boolean mayBeRetried(StoredObject job, Mode mode) {
        return mode != Mode.RUN_ONCE && stateOf(job) == State.FAILED && timeToLive(job.tree("spec")) < 0;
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
            // A Job that is gone before its time to live can have passed was deleted by someone, so it is run again.
            boolean deleted = state == State.RUNNING
                    && mode != Mode.RUN_ONCE
                    && now.truncatedTo(ChronoUnit.SECONDS).toString().compareTo(keptUntil) < 0;
            return deleted ? null : new JobRun(state, known, once, keptUntil, since);
        }
        return stateOf(last) == State.RUNNING || mayBeRetried(last, mode)
                ? null
                : of(last, known, mode == Mode.RUN_ONCE);
    }

    /** Returns the decision on a Job whose run is over. The annotation is the one that holds the run. */
    public Decision verdict(String annotation) {
        return switch (state) {
            case COMPLETE -> new Decision.Hold(Why.JOB_COMPLETED.of());
            case FAILED -> new Decision.Refuse(Why.JOB_FAILED.of(annotation), null);
            case RUNNING -> new Decision.Refuse(Why.JOB_UNSEEN.of(annotation), null);
        };
    }

    private static State stateOf(StoredObject job) {
        return switch (Readiness.job(job.tree("status")).status()) {
            case READY -> State.COMPLETE;
            case FAILED -> State.FAILED;
            default -> State.RUNNING;
        };
    }
}
