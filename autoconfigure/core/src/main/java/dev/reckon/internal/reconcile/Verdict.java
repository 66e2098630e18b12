package dev.reckon.internal.reconcile;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.reckon.ClusterException;
import dev.reckon.RetryAfter;
import dev.reckon.TerminalException;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.model.Conditions;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.NotReadyReason;
import dev.reckon.internal.reconcile.outside.Claims;
import dev.reckon.internal.reconcile.record.PrimaryRecord;
import dev.reckon.internal.reconcile.record.RecordRules;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.Result;
import dev.reckon.internal.view.State;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a pass ended.
 *
 * @param state where it leaves the resource; null if where it was
 * @param reason the condition's reason
 * @param failure what was thrown, free of Secret values
 * @param atLeast the shortest delay before a retry
 */
public record Verdict(
        Result result,
        @Nullable State state,
        String reason,
        String message,
        @Nullable Throwable failure,
        Retry retry,
        Duration atLeast) {
    /** Precedes the message of a failure that holds up a deletion. */
    public static final String DELETION_FAILS = "Its deletion cannot go on. ";

    /** What must follow, besides the passes that changes and {@code requeueAfter} cause. */
    public enum Retry {
        NONE,
        AT_ONCE,
        POLL,
        BACKOFF,
        /** As backoff, but often enough to notice soon that a permission or a CRD has arrived. */
        SOON,
        /** As backoff, and not even a change may bring it forward: the server said how long to wait. */
        AS_TOLD,
        /** When the reconciler said, or at an edit. */
        AS_ASKED
    }

    private static final String REQUEST_FAILED = "RequestFailed";
    private static final String ERROR = "Error";
    private static final int MOST_CAUSES = 5;
    private static final String UNDECIDED = "Undecided";
    private static final String SKIPPED_CALL = "SkippedCall";

    static final Verdict READY = of(Result.SUCCESS, State.READY, "Reconciled", "", Retry.NONE);
    static final Verdict DELETING = of(Result.SUCCESS, State.DELETING, "Deleting", "", Retry.NONE);

    public static final Verdict IGNORED =
            of(Result.WAITING, State.IGNORED, "Ignored", "The reconciler does not handle it.", Retry.NONE);

    /** Returns a failure of which a resource that may be someone else's must show nothing. */
    static Verdict undecided(Throwable thrown, Redactor redactor) {
        Verdict failure = of(thrown, redactor, false).cleaned(redactor);
        return new Verdict(
                failure.result,
                failure.state,
                UNDECIDED,
                failure.message,
                failure.failure,
                failure.retry,
                failure.atLeast);
    }

    static Verdict waiting(State state, String message, boolean poll) {
        return of(
                Result.WAITING,
                state,
                state == State.DELETING ? "Deleting" : "Waiting",
                message,
                poll ? Retry.POLL : Retry.NONE);
    }

    static Verdict paused(String reason, String message) {
        return of(Result.WAITING, State.PAUSED, reason, message, Retry.NONE);
    }

    static Verdict of(NotReadyReason notReadyReason) {
        if (!notReadyReason.failed()) {
            return of(Result.WAITING, State.WAITING, notReadyReason.reason(), notReadyReason.message(), Retry.NONE);
        }
        Duration retryAfter = notReadyReason.retryAfter();
        return retryAfter == null
                ? of(Result.TERMINAL, State.FAILED, notReadyReason.reason(), notReadyReason.message(), Retry.NONE)
                : new Verdict(
                        Result.ERROR,
                        State.FAILED,
                        notReadyReason.reason(),
                        notReadyReason.message(),
                        null,
                        retryAfter.isZero() ? Retry.SOON : Retry.BACKOFF,
                        retryAfter);
    }

    /** The frame is where the application's code was at that time, or empty. */
    public static Verdict timedOut(Duration limit, String frame) {
        String message =
                "The pass did not end within " + Texts.of(limit) + (frame.isEmpty() ? "" : ", and was at " + frame)
                        + ". Give its calls time limits, or raise reckon.pass-timeout.";
        return of(Result.TIMEOUT, State.FAILED, "TimedOut", message, Retry.BACKOFF);
    }

    /** Returns how a primary's last pass ended, by its status alone, or null if no pass has seen it as it is now. */
    public static @Nullable Verdict storedOn(StoredObject primary, OperatorSpec spec) {
        JsonArray conditions = primary.statusDigest() == 0 || !spec.keepsCondition()
                ? new JsonArray()
                : Trees.array(primary.tree("status"), "conditions");
        JsonObject pause = Conditions.find(conditions, spec.conditionBeside("Paused"));
        if (Trees.text(pause, "status").equals("True")) {
            return paused(Trees.text(pause, "reason"), Texts.shorten(Trees.text(pause, "message")));
        }
        JsonObject ready = Conditions.find(conditions, spec.condition());
        if (ready == null
                || (Trees.number(ready, primary.generation(), "observedGeneration") < primary.generation()
                        && !primary.isDeleting())) {
            return null;
        }
        String reason = Texts.shorten(Trees.text(ready, "reason"));
        boolean isTrue = Trees.text(ready, "status").equals("True");
        State state = switch (reason) {
            case "Waiting", "ChildNotReady" -> State.WAITING;
            case "Deleting" -> State.DELETING;
            default -> !isTrue ? State.FAILED : primary.isDeleting() ? State.DELETING : State.READY;
        };
        return of(Result.WAITING, state, reason, isTrue ? "" : Texts.shorten(Trees.text(ready, "message")), Retry.NONE);
    }

    /**
     * Judges what a pass threw.
     *
     * @param conflictedBefore whether the previous pass ended in a conflict too
     */
    public static Verdict of(Throwable thrown, Redactor redactor, boolean conflictedBefore) {
        String said = thrown.getMessage() == null ? "" : thrown.getMessage();
        if (thrown instanceof MissingInput) {
            return waiting(State.WAITING, said, false);
        } else if (thrown instanceof Claims.Taken) {
            // Its holder may be of a kind that no watch shows.
            return waiting(State.WAITING, said, true);
        } else if (thrown instanceof PrimaryRecord.NotTrusted) {
            // No watch tells when the key is restored.
            return of(Result.TERMINAL, State.FAILED, RecordRules.NOT_TRUSTED, said, Retry.POLL);
        } else if (thrown instanceof SkippedCall) {
            return of(Result.WAITING, null, SKIPPED_CALL, said, Retry.NONE);
        } else if (thrown instanceof Fence.Closed
                || (thrown instanceof Superseded superseded && (superseded.isCertain() || !conflictedBefore))
                || (thrown instanceof ApiFailure api && api.isRace() && !conflictedBefore)) {
            // One 409 or 404 is a race. Two in a row mean that the reconciler does not read before it writes.
            return of(Result.CONFLICT, null, "Conflict", said, Retry.AT_ONCE);
        }
        Throwable clean = redactor.clean(thrown);
        if (thrown instanceof RetryAfter asked) {
            return new Verdict(Result.ERROR, State.FAILED, "RetryAfter", said, clean, Retry.AS_ASKED, asked.delay());
        } else if (thrown instanceof TerminalException) {
            String reason = thrown instanceof UnfitObjectException
                    ? "InvalidField"
                    : thrown instanceof RenameCheck.Renamed ? "ReconcilerRenamed" : "TerminalError";
            return new Verdict(Result.TERMINAL, State.FAILED, reason, said, clean, Retry.NONE, Duration.ZERO);
        } else if (thrown instanceof ApiFailure api && api.is(ApiFailure.Meaning.INVALID)) {
            return new Verdict(
                    Result.ERROR, State.FAILED, "InvalidRequest", said, clean, Retry.BACKOFF, Duration.ofMinutes(1));
        } else if (thrown instanceof ApiFailure api && !api.retryAfter().isZero()) {
            return new Verdict(
                    Result.ERROR, State.FAILED, REQUEST_FAILED, said, clean, Retry.AS_TOLD, api.retryAfter());
        } else if (thrown instanceof ClusterException cluster) {
            Retry retry = Set.of(401, 403, 404).contains(cluster.code()) ? Retry.SOON : Retry.BACKOFF;
            return new Verdict(Result.ERROR, State.FAILED, REQUEST_FAILED, said, clean, retry, Duration.ZERO);
        }
        return new Verdict(Result.ERROR, State.FAILED, ERROR, describe(thrown), clean, Retry.BACKOFF, Duration.ZERO);
    }

    /** Returns an exception's class and message, and on further lines what its causes add to that. */
    private static String describe(Throwable thrown) {
        StringBuilder text = new StringBuilder();
        Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(MOST_CAUSES)
                .forEach(each -> {
                    String said = requireNonNullElse(each.getMessage(), "");
                    if (text.isEmpty() || text.indexOf(said) < 0) {
                        text.append(text.isEmpty() ? "" : "\nCaused by ")
                                .append(each.getClass().getSimpleName())
                                .append(said.isEmpty() ? "" : ": " + said);
                    }
                });
        return text.toString();
    }

    /** Returns whether the API server, not the reconciler, is the cause. */
    public boolean isRequestFailure() {
        return reason.equals(REQUEST_FAILED);
    }

    /** Returns whether the resource may be someone else's, and so gets no Event. */
    public boolean isSilent() {
        return state == State.IGNORED || reason.equals(UNDECIDED);
    }

    /** Returns whether the pass could not go on, since it may not call the outside. */
    public boolean endsAtSkippedCall() {
        return reason.equals(SKIPPED_CALL);
    }

    /** Returns whether the reconciler threw an exception of its own. */
    public boolean isReconcilerError() {
        return reason.equals(ERROR);
    }

    /** Returns this verdict for a pass that also called {@code waitFor}, which a failed child must not silence. */
    Verdict withPoll() {
        return retry == Retry.SOON
                ? this
                : new Verdict(result, state, reason, message, failure, Retry.POLL, Duration.ZERO);
    }

    Verdict cleaned(Redactor redactor) {
        return message.isEmpty() ? this : withMessage(redactor.message(message));
    }

    /** Returns it for a primary that is being deleted, where a failure says that it holds up the deletion. */
    Verdict duringDeletion() {
        return state == State.FAILED && !message.startsWith(DELETION_FAILS)
                ? withMessage(DELETION_FAILS + message)
                : this;
    }

    private Verdict withMessage(String other) {
        return new Verdict(result, state, reason, other, failure, retry, atLeast);
    }

    /** Returns whether a stored condition is from a pass that has seen the primary's deletion. */
    static boolean isOfADeletion(@Nullable JsonObject condition) {
        return Trees.text(condition, "reason").equals(DELETING.reason)
                || Trees.text(condition, "message").startsWith(DELETION_FAILS);
    }

    /** Returns whether a failure is more than a missing input or the server's refusal, and so may pass by itself. */
    static boolean mayPass(Throwable failure) {
        if (failure instanceof ClusterException request) {
            return request.code() == 0
                    || request.code() == 429
                    || request.code() >= 500
                    || (failure instanceof Superseded && request.code() != 404);
        }
        return !(failure instanceof MissingInput
                || failure instanceof Claims.Taken
                || failure instanceof TerminalException);
    }

    private static Verdict of(Result result, @Nullable State state, String reason, String message, Retry retry) {
        return new Verdict(result, state, reason, message, null, retry, Duration.ZERO);
    }
}
