package dev.reckon.dashboard;

import dev.reckon.internal.history.ResourceView;
import dev.reckon.internal.view.Loop;
import dev.reckon.internal.view.RequeueReason;
import dev.reckon.internal.view.State;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** Builds a resource of the read model, which is ready unless told otherwise. */
final class Row {
    static final Instant AT = Instant.parse("2026-01-02T03:04:05Z");

    private final String kind;
    private final String namespace;
    private final String name;
    private State state = State.READY;
    private String message = "";
    private String observed = "1207";
    private String written = "1207";
    private long conflicts;
    private long requeues;
    private Instant lastPassAt = AT;
    private Instant nextRequeueAt;
    private String lastError;
    private Loop loop;
    private String cause;
    private String reason = "";
    private Instant staleSince;

    Row(String kind, String namespace, String name) {
        this.kind = kind;
        this.namespace = namespace;
        this.name = name;
    }

    static Row page(String name) {
        return new Row("Page", "default", name);
    }

    Row state(State state, String message) {
        this.state = state;
        this.message = message;
        return this;
    }

    Row versions(String observed, String written) {
        this.observed = observed;
        this.written = written;
        return this;
    }

    Row conflicts(long conflicts) {
        this.conflicts = conflicts;
        return this;
    }

    Row lastPassAt(Instant lastPassAt) {
        this.lastPassAt = lastPassAt;
        return this;
    }

    Row failed(String error, Instant retryAt) {
        lastError = error;
        nextRequeueAt = retryAt;
        requeues = 7;
        return state(State.FAILED, error);
    }

    Row looping(Loop loop) {
        this.loop = loop;
        return state(State.LOOPING, "");
    }

    Row reason(String reason) {
        this.reason = reason;
        return this;
    }

    Row cause(String cause) {
        this.cause = cause;
        return this;
    }

    Row staleSince(Instant since) {
        staleSince = since;
        return this;
    }

    ResourceView build() {
        return new ResourceView(
                kind.toLowerCase(Locale.ROOT),
                kind,
                namespace,
                name,
                state,
                message,
                false,
                state == State.PAUSED,
                2L,
                state == State.PENDING ? null : 2L,
                observed,
                written,
                written != null && !written.equals(observed),
                3,
                conflicts,
                requeues,
                lastPassAt,
                nextRequeueAt,
                nextRequeueAt == null ? null : RequeueReason.RETRY,
                lastError,
                loop,
                lastError == null ? null : lastPassAt,
                cause,
                false,
                staleSince,
                state == State.DELETED ? lastPassAt : null,
                reason,
                state == State.FAILED || state == State.WAITING ? AT : null,
                List.of(),
                state == State.DELETING);
    }
}
