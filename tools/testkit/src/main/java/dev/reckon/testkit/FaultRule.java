package dev.reckon.testkit;

import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link FaultProxy} does to certain requests. A rule takes effect once it is given its one action. All rules
 * with a callback see a request; of the others, only the first that matches does.
 */
public final class FaultRule implements AutoCloseable {
    private static final Map<Integer, String> REASONS = Map.of(
            400,
            "BadRequest",
            401,
            "Unauthorized",
            403,
            "Forbidden",
            404,
            "NotFound",
            409,
            "Conflict",
            410,
            "Expired",
            422,
            "Invalid",
            429,
            "TooManyRequests",
            503,
            "ServiceUnavailable",
            504,
            "Timeout");

    private final Predicate<Request> matches;
    private final int limit;
    private final Consumer<FaultRule> remove;
    private final AtomicInteger hits = new AtomicInteger();
    private volatile @Nullable Action action;

    FaultRule(Predicate<Request> matches, int limit, Consumer<FaultRule> remove) {
        this.matches = matches;
        this.limit = limit;
        this.remove = remove;
    }

    /** Runs a callback before the request goes on. It may block, which delays only this request. */
    public FaultRule before(Consumer<Request> callback) {
        return act(new Before(callback));
    }

    /** Runs a callback after the server has answered, before the client hears of it. Not for watches. */
    public FaultRule after(Consumer<Request> callback) {
        return act(new After(callback));
    }

    /** Answers with an error in the server's place. The server never sees the request. */
    public FaultRule fail(int status) {
        return fail(status, Map.of());
    }

    /** As {@link #fail(int)}, with headers such as {@code Retry-After}. */
    public FaultRule fail(int status, Map<String, String> headers) {
        return answer(status, headers, status(status));
    }

    /** Answers with anything in the server's place. A 200 with an empty body is an empty watch stream. */
    public FaultRule answer(int status, Map<String, String> headers, String body) {
        return act(new Answer(false, status, Map.copyOf(headers), body));
    }

    /** Lets the server carry the request out, then answers with an error, as a gateway that timed out would. */
    public FaultRule failAfterCommit(int status) {
        return act(new Answer(true, status, Map.of(), status(status)));
    }

    /** Lets the server carry the request out, then closes the connection without a reply. */
    public FaultRule dropReply() {
        return act(new Drop(true));
    }

    /** Closes the connection. The server never sees the request. */
    public FaultRule dropRequest() {
        return act(new Drop(false));
    }

    /** How many requests it has caught. */
    public int hits() {
        return hits.get();
    }

    /** Waits up to 30 s until it has caught a request. */
    public void awaitHit() {
        Await.until("a request to match the rule", Await.DEFAULT_TIMEOUT, () -> hits() > 0, () -> "None did.");
    }

    /** Removes the rule. */
    @Override
    public void close() {
        remove.accept(this);
    }

    static String status(int code) {
        return Json.of(Map.of(
                        "apiVersion", "v1",
                        "kind", "Status",
                        "metadata", Map.of(),
                        "status", "Failure",
                        "code", code,
                        "reason", REASONS.getOrDefault(code, "InternalError"),
                        "message", "injected by the fault proxy"))
                .toJson();
    }

    /** Counts a hit, and returns the action, if this rule has one of the given sort for the request. */
    <A extends Action> @Nullable A claim(Class<A> sort, Request request) {
        Action current = action;
        boolean caught = sort.isInstance(current)
                && hits.get() < limit
                && matches.test(request)
                && hits.getAndUpdate(count -> count < limit ? count + 1 : count) < limit;
        return caught ? sort.cast(current) : null;
    }

    private synchronized FaultRule act(Action chosen) {
        if (action != null) {
            throw new IllegalStateException("This rule already has an action. Make a second rule for another.");
        }
        action = chosen;
        return this;
    }

    interface Action {}

    interface Verdict extends Action {
        /** Whether the request still reaches the server. */
        boolean commits();
    }

    record Before(Consumer<Request> callback) implements Action {}

    record After(Consumer<Request> callback) implements Action {}

    record Answer(boolean commits, int status, Map<String, String> headers, String body) implements Verdict {}

    record Drop(boolean commits) implements Verdict {}
}
