package dev.reckon.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import dev.reckon.ClusterException;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.codec.UnfitObjectException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** A request that failed, and what that says about the cluster. Its message is free of the request's Secret values. */
public final class ApiFailure extends ClusterException {
    private static final long serialVersionUID = 1L;
    // The server tells these cases apart only in its text: their status has the same code and reason as others.
    private static final Pattern DENIAL = Pattern.compile("User \"([^\"]*)\" cannot (\\w+) resource");
    // The server answers these with a 500, although nothing was stored and no retry can help.
    private static final Pattern HOPELESS =
            Pattern.compile("request is too large|message larger than max|failed to create typed patch object");

    private static final Pattern TOO_LARGE =
            Pattern.compile("^(etcdserver: request is too large|rpc error: .*message larger than max)");
    private static final String TWO_BUDGETS = "more than one PodDisruptionBudget";
    private static final Pattern PARTICULARS = Pattern.compile("^\\S+ \"[^\"]*\" is forbidden: |, used: .*");

    /** What a caller can conclude. */
    public enum Meaning {
        /** The named object does not exist. A 404 for the kind or the namespace is not this. */
        GONE,
        CONFLICT,
        /** The server will refuse the same request again. */
        INVALID,
        /** RBAC does not allow it. */
        DENIED,
        /** The kind is not served. */
        UNSERVED,
        /** The version or page token is too old, or from a future that this server does not know. */
        EXPIRED,
        /** A write may have been stored, or may yet be. */
        UNKNOWN,
        OTHER
    }

    /** One of the reasons that the server gives for a refusal. */
    public record Cause(String reason, String field, String message) {}

    private final Meaning meaning;
    private final Duration retryAfter;
    private final String explanation;
    private final String action;
    private final transient List<Cause> causes;
    // Null unless a request has failed.
    private transient @Nullable ApiHealth server;

    /** The action completes "Cannot". */
    ApiFailure(int code, Meaning meaning, String action, String explanation) {
        this(code, meaning, Duration.ZERO, action, explanation, List.of(), false);
    }

    private ApiFailure(int code, Meaning meaning, Call call, String explanation) {
        this(
                code,
                meaning,
                Duration.ZERO,
                call.action(),
                explanation,
                List.of(),
                meaning == Meaning.UNKNOWN && call.isWrite());
    }

    private ApiFailure(
            int code,
            Meaning meaning,
            Duration retryAfter,
            String action,
            String explanation,
            List<Cause> causes,
            boolean mayHaveLanded) {
        super(code, "Cannot " + action + ": " + explanation, mayHaveLanded);
        this.explanation = explanation;
        this.meaning = meaning;
        this.retryAfter = retryAfter;
        this.action = action;
        this.causes = causes;
    }

    static ApiFailure unanswered(Call call, Exception cause) {
        boolean neverSent = cause instanceof ConnectException
                || cause instanceof UnknownHostException
                || cause instanceof SSLHandshakeException;
        String why = cause.getMessage() == null ? cause.getClass().getSimpleName() : cause.getMessage();
        return new ApiFailure(
                0, neverSent ? Meaning.OTHER : Meaning.UNKNOWN, call, "no answer from the API server (" + why + ").");
    }

    /** A success whose reply cannot be read. A write may or may not have reached the server. */
    static ApiFailure garbled(Call call) {
        return new ApiFailure(
                0,
                Meaning.UNKNOWN,
                call,
                "the reply is not JSON from Kubernetes. Check the server's address, and any proxy before it.");
    }

    public static ApiFailure refused(Call call, int code, @Nullable String retryAfter, byte[] body) {
        JsonObject status = status(body);
        String said = Trees.text(status, "message");
        Matcher denial = DENIAL.matcher(said);
        Meaning meaning = code == 403 && denial.find() ? Meaning.DENIED : meaning(call, code, status);
        List<Cause> causes = Trees.array(status, "details", "causes").asList().stream()
                .map(each ->
                        new Cause(Trees.text(each, "reason"), Trees.text(each, "field"), Trees.text(each, "message")))
                .toList();
        String why;
        if (meaning == Meaning.DENIED) {
            String verbs =
                    call.verb.equals("list") || call.verb.equals("watch") ? "list\" and \"watch" : denial.group(2);
            why = "forbidden. Grant \"" + verbs + "\" to " + denial.group(1) + ".";
        } else if (code == 403 && said.contains("is attempting to grant RBAC permissions not currently held")) {
            String verb = call.path().contains("rolebindings") ? "bind" : "escalate";
            why = "it gives rights that the operator does not have itself. Add a @Grant of \"" + verb
                    + "\" on that role, in the group rbac.authorization.k8s.io." + quoted(call, said);
        } else if (meaning == Meaning.UNSERVED) {
            why = "the API server does not serve it. Install its CustomResourceDefinition.";
        } else if (code == 401) {
            why = "the API server does not accept the credentials. Renew them." + quoted(call, said);
        } else if (code == 413 || (code == 500 && TOO_LARGE.matcher(said).find())) {
            why = "it is larger than the API server accepts, about 1.5 MB. Make it smaller." + quoted(call, said);
        } else if (code == 422 && !causes.isEmpty()) {
            why = call.redact(brief(causes));
        } else {
            why = said.isEmpty() ? "HTTP " + code + "." : call.redact(said);
        }
        long seconds = retryAfter != null && retryAfter.matches("\\d{1,6}")
                ? Long.parseLong(retryAfter)
                : Trees.number(status, code == 429 ? 1 : 0, "details", "retryAfterSeconds");
        return new ApiFailure(
                code,
                meaning,
                Duration.ofSeconds(seconds),
                call.action(),
                why,
                causes,
                meaning == Meaning.UNKNOWN && call.isWrite());
    }

    /** A cache that cannot answer. */
    public static ApiFailure unread(String resource, String why) {
        return new ApiFailure(0, Meaning.OTHER, "read " + resource, why);
    }

    /** Returns this failure for a write of which an earlier attempt got no answer. */
    public ApiFailure afterDoubt() {
        ApiFailure doubtful = new ApiFailure(code(), meaning, retryAfter, action, explanation, causes, true);
        doubtful.server = server;
        return doubtful;
    }

    /** Returns the fields that the server objects to. Their messages may quote Secret values. */
    public List<Cause> causes() {
        return causes;
    }

    public boolean isNamespaceMissing() {
        return code() == 404 && meaning == Meaning.OTHER && explanation.startsWith("namespaces ");
    }

    public boolean isNamespaceTerminating() {
        return causes.stream().anyMatch(cause -> cause.reason().equals("NamespaceTerminating"));
    }

    /**
     * Returns the explanation without the object's name and a quota's current use, which leaves what like refusals
     * share.
     */
    public String sharedCause() {
        return PARTICULARS.matcher(explanation).replaceAll("");
    }

    /** Returns whether someone else has changed or deleted the object since it was read. */
    public boolean isRace() {
        return meaning == Meaning.CONFLICT || meaning == Meaning.GONE;
    }

    /** Returns whether a read of a kind has failed for a cause that other kinds need not share. */
    public boolean isAboutItsKind() {
        return code() >= 400 && code() != 401 && code() != 429;
    }

    /** Returns what a disruption budget that refused an eviction said, or null if none did. */
    public @Nullable String disruptionBudget() {
        return causes.stream()
                .filter(cause -> cause.reason().equals("DisruptionBudget"))
                .map(Cause::message)
                .findFirst()
                .orElse(explanation.contains(TWO_BUDGETS) ? explanation : null);
    }

    /** Returns whether it is known to be the failure of another cluster than the one with this health. */
    public boolean isOfAnotherThan(ApiHealth health) {
        return server != null && !server.equals(health);
    }

    void cameFrom(ApiHealth health) {
        server = health;
    }

    public boolean is(Meaning other) {
        return meaning == other;
    }

    /** Returns why the request failed, without saying what it was for. */
    public String explanation() {
        return explanation;
    }

    /** Returns how long the server asked us to wait; zero if it did not. */
    public Duration retryAfter() {
        return retryAfter;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }

    private static Meaning meaning(Call call, int code, JsonObject status) {
        String said = Trees.text(status, "message");
        String subject = Trees.text(status, "details", "name");
        if (code == 404
                && Trees.text(status, "details", "kind").equals("namespaces")
                && !call.ref.namespace().isEmpty()) {
            return Meaning.OTHER;
        } else if (code == 404) {
            // While a server starts, it answers 404 for custom kinds, which must not pass for a deletion.
            if (subject.isEmpty()) {
                return Meaning.UNSERVED;
            }
            // What would create the object can only miss another, such as the role of a binding.
            return subject.equals(call.ref.name()) && !call.mayCreate() ? Meaning.GONE : Meaning.OTHER;
        } else if (code == 409) {
            return Meaning.CONFLICT;
        } else if (code == 410 || said.contains("Too large resource version")) {
            return Meaning.EXPIRED;
        } else if (code == 400
                || code == 413
                || code == 422
                || (code == 500 && HOPELESS.matcher(said).find())) {
            return Meaning.INVALID;
        }
        // Admission comes before storage, so a webhook that fails has let nothing through. Nor has an eviction that
        // finds two budgets.
        boolean inAdmission = said.contains("failed calling webhook")
                || said.contains("admission webhook")
                || said.contains(TWO_BUDGETS);
        return (code >= 500 || code == 408) && !inAdmission ? Meaning.UNKNOWN : Meaning.OTHER;
    }

    /** An invalid value is quoted whole, and the dump of a Pod template would push the cause out of the message. */
    private static String brief(List<Cause> causes) {
        return causes.stream()
                .map(cause -> (cause.field().isEmpty() ? "" : cause.field() + ": ")
                        + cause.message()
                                .replaceFirst("(?s)^Invalid value: (&?[\\w.]*[{\\[].*[}\\]]|\".{200,}\"): ", ""))
                .distinct()
                .collect(Collectors.joining("; "));
    }

    private static String quoted(Call call, String said) {
        return said.isEmpty() ? "" : " The server says: " + call.redact(said);
    }

    private static JsonObject status(byte[] body) {
        try {
            return Trees.object(Trees.parse(new String(body, UTF_8)));
        } catch (JsonParseException | UnfitObjectException notJson) {
            return new JsonObject();
        }
    }
}
