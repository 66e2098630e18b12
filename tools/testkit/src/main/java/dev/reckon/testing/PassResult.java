package dev.reckon.testing;

import dev.reckon.Ref;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.State;
import io.kubernetes.client.common.KubernetesObject;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What one pass declared, wrote, reported and asked for.
 *
 * @param <T> the primary kind
 */
public final class PassResult<T extends KubernetesObject> {
    private final SinglePass.Ended ended;
    private final Class<T> type;
    private final ObjectKey primary;
    private final Supplier<OnePass<T>> next;

    PassResult(SinglePass.Ended ended, Class<T> type, ObjectKey primary, Supplier<OnePass<T>> next) {
        this.ended = ended;
        this.type = type;
        this.primary = primary;
        this.next = next;
    }

    /** Returns the primary as the pass left it, with its status and conditions. */
    public T primary() {
        return get(type, primary.name());
    }

    /** Returns whether the pass found the primary ready. */
    public boolean isReady() {
        return ended.outcome().verdict().state() == State.READY;
    }

    /** Returns the reason of the pass's condition, such as {@code ChildNotReady}. */
    public String reason() {
        return ended.outcome().verdict().reason();
    }

    /** Returns what the pass waits for, or why it failed; empty if it is ready. */
    public String message() {
        return ended.outcome().verdict().message();
    }

    /** Returns what the reconciler threw, if that was a failure. */
    public Optional<Throwable> failure() {
        return Optional.ofNullable(ended.outcome().verdict().failure());
    }

    /** Returns the declared children in their order, held ones included, as in {@code ConfigMap home-html}. */
    public List<String> declared() {
        return ended.outcome().children().children().stream()
                .filter(child -> child.after() != null)
                .map(child -> child.kind().name() + " " + child.ref().name())
                .toList();
    }

    /** Returns the writes in their order, as in {@code apply ConfigMap home-html} and {@code status Page home}. */
    public List<String> writes() {
        return ended.outcome().results().stream()
                .filter(WriteResult::isChange)
                .map(write -> Texts.lower(write.verb()) + " " + write.kind().name() + " "
                        + write.ref().name())
                .toList();
    }

    /** Returns the Events that it raised itself or for a deletion, as in {@code Normal Reason: message}. */
    public List<String> events() {
        return List.copyOf(ended.events());
    }

    /** Returns the delay that {@code requeueAfter}, {@code pollEvery} or a {@code RetryAfter} asked for. */
    public Optional<Duration> requeueAfter() {
        Verdict verdict = ended.outcome().verdict();
        return verdict.retry() == Verdict.Retry.AS_ASKED
                ? Optional.of(verdict.atLeast())
                : Optional.ofNullable(ended.outcome().requeueAfter());
    }

    /** Returns the objects of a kind, as the pass left them. */
    public <O extends KubernetesObject> List<O> list(Class<O> kind) {
        return ended.objects().values().stream()
                .filter(object -> object.kind().equals(KindId.of(kind)))
                .map(object -> object.as(kind))
                .toList();
    }

    /**
     * Returns one object, as the pass left it.
     *
     * @throws AssertionError if there is none of that name
     */
    public <O extends KubernetesObject> O get(Class<O> kind, String name) {
        return list(kind).stream()
                .filter(object -> Ref.of(object).name().equals(name))
                .findFirst()
                .orElseThrow(() ->
                        new AssertionError("There is no " + KindId.of(kind).name() + " " + name + ". " + this));
    }

    /** Returns a pass that starts from the objects which this one left. */
    public OnePass<T> next() {
        return next.get();
    }

    @Override
    public String toString() {
        return "The pass ended with " + reason() + " and wrote " + writes() + ". " + message();
    }
}
