package dev.reckon.internal.reconcile.children;

import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Needs;
import dev.reckon.internal.decide.Question;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.model.StoredObject;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the object that has a declared child's name.
 *
 * @param holder null if there is none
 * @param applied whether it has the declared fields; false if the declaration may not be built
 * @param resync whether the declaration is to be applied even then
 * @param needs what a write would store on it
 * @param hadAnotherOwner whether this or an earlier pass has found it to be someone else's
 * @param ended how the child's last run ended, if it is a Job that is gone and must not run again
 */
public record Found(
        @Nullable StoredObject holder,
        boolean applied,
        boolean resync,
        Needs needs,
        boolean hadAnotherOwner,
        @Nullable Decision ended,
        Learnt learnt) {

    /**
     * The server's refusal of a declaration.
     *
     * @param reason as the child's status is to give it
     * @param update null unless it refused an update as invalid just now, so that a new object might do
     * @param retryAfter the shortest wait before it is asked again; null if a watch will tell
     */
    public record Refusal(
            Reason reason,
            @Nullable InvalidUpdate update,
            @Nullable Duration retryAfter) {}

    /**
     * An update that the server does not allow.
     *
     * @param canKeepPods whether the declaration selects the same Pods as what exists
     */
    public record InvalidUpdate(String explanation, boolean canKeepPods) {}

    /**
     * What the executor has found out and done since it began with this state of the object. Facts are only ever added,
     * so the rules cannot ask for the same step twice, and the executor's loop ends.
     */
    public record Learnt(
            Map<Question, Question.Answer> answers,
            boolean mended,
            @Nullable Refusal refusal) {
        public static final Learnt NOTHING = new Learnt(Map.of(), false, null);

        public Learnt afterMend() {
            return new Learnt(answers, true, refusal);
        }
    }

    public Found with(Question question, Question.Answer answer) {
        Map<Question, Question.Answer> more = new HashMap<>(learnt.answers);
        more.put(question, answer);
        return with(new Learnt(more, learnt.mended, learnt.refusal));
    }

    /**
     * Returns these facts after an apply. Even an apply that was refused in the end may have changed the object on the
     * way.
     */
    public Found with(@Nullable StoredObject state, @Nullable Refusal refusal) {
        return new Found(
                state,
                applied,
                resync,
                needs,
                hadAnotherOwner,
                ended,
                new Learnt(learnt.answers, learnt.mended, refusal));
    }

    /** Returns these facts for an object that has the declared fields, and others that an apply has to take away. */
    public Found notApplied() {
        return new Found(holder, false, resync, needs, hadAnotherOwner, ended, learnt);
    }

    public Found with(Learnt other) {
        return new Found(holder, applied, resync, needs, hadAnotherOwner, ended, other);
    }

    /** Asks a question unless its answer is known, and otherwise goes on with the answer. */
    Decision given(Question question, Function<Question.Answer, Decision> then) {
        Question.Answer answer = learnt.answers().get(question);
        return answer == null ? new Decision.NeedsLiveRead(question) : then.apply(answer);
    }

    /** Goes on once the server has confirmed that the primary is alive. If it is not, the executor ends the pass. */
    Decision ifPrimaryIsAlive(Supplier<Decision> then) {
        return given(Question.PRIMARY_IS_ALIVE, alive -> then.get());
    }

    /** As {@link #ifPrimaryIsAlive}, and its spec must still be the one that the pass works from. */
    Decision ifPrimaryIsCurrent(Supplier<Decision> then) {
        return given(Question.PRIMARY_IS_CURRENT, current -> then.get());
    }
}
