package dev.reckon.internal.history;

import static java.util.Objects.requireNonNullElse;

import dev.reckon.internal.reconcile.Verdict;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.Loop;
import dev.reckon.internal.view.State;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What resources in the same trouble have in common. It follows from the reason and the message of the condition alone,
 * so a standby and a restarted replica arrive at the same value as the pass that wrote them.
 *
 * @param subject fills the gap in the sort's text. It has nothing that belongs to one resource, such as its name.
 */
record Trouble(Sort sort, String subject) {
    private static final int LONGEST_SUBJECT = 70;
    private static final String REQUESTS = "ChildRefused|RequestFailed|InvalidRequest";
    private static final Pattern PARTICULAR = Pattern.compile("\"[^\"]*\"|\\[[^]]*]|\\S*[\\d/]\\S*\\w|\\b\\d\\b");

    // An HTTP status is no particular of one resource.
    private static final Pattern STATUS = Pattern.compile("[\\[(]?([A-Za-z]+[=:])?[45]\\d\\d]?");

    /** The first that fits counts. Each has its text, the reasons that it is for, and a pattern for the message. */
    @SuppressWarnings("ImmutableEnumChecker") // Patterns are immutable.
    enum Sort {
        FINALIZER("wait for the finalizer %s", "Deleting", "held by (?:.*, )?([\\w./-]*\\w)"),
        DELETION("wait for a deletion to finish", "Deleting", "."),
        MISSING_INPUT("wait for %s", "Waiting", "^Waiting for ([A-Z]\\w*) \\S+ to exist\\.$"),
        CHILD("wait for a child %s", "Waiting|ChildNotReady", "^Waiting for ([A-Z]\\w*) \\S+: "),
        WAIT("wait for %s", "Waiting", "^Waiting for (.*?)(?:: |\\.$|\\. )"),
        QUOTA("fail on a quota", REQUESTS, "(?:exceeded|failed) quota: "),
        POLICY("fail on the policy %s", REQUESTS, "AdmissionPolicy '([^']+)'"),
        POD_SECURITY("fail on Pod Security", REQUESTS, "violates PodSecurity"),
        WEBHOOK("fail on the webhook %s", REQUESTS, "(?:admission|calling) webhook \"([^\"]+)\""),
        PERMISSION("fail for lack of a permission", REQUESTS, "forbidden\\. Grant "),
        UNSERVED("fail for lack of a CRD", REQUESTS, "does not serve it"),
        UNANSWERED("fail to reach the API server", REQUESTS, "no answer from the API server"),
        INVALID("fail on an invalid %s", REQUESTS, ": ([a-z]\\w*(?:\\.\\w+|\\[[^]]*])+|spec|data)[:,] "),
        NAME_TAKEN("fail on a child %s whose name is taken", "ChildNameTaken", "^(\\w+) "),
        CHILD_FAILED("fail on a child %s", "ChildRefused|ChildFailed", "^(\\w+) "),
        REQUEST("fail on a request to the API server", REQUESTS, ""),
        EXCEPTION("fail with %s", "Error", "^(.+?)(?:\\.$|\\. |$)"),
        TERMINAL("fail with “%s”", "TerminalError", "^(.+?)(?:\\.$|\\. |$)"),
        STUCK("fail to end a pass", "", ""),
        OTHER_FAILURE("fail with the reason %s", "", ""),
        OTHER_WAIT("wait with the reason %s", "", ""),
        CONDITION("report %s", "", ""),
        UNSTABLE("loop on %s", "", ""),
        FIGHT("loop in a fight with %s", "", "");

        private final String text;
        private final Set<String> reasons;
        private final Pattern message;

        Sort(String text, String reasons, String message) {
            this.text = text;
            this.reasons = reasons.isEmpty() ? Set.of() : Set.of(reasons.split("\\|", -1));
            this.message = Pattern.compile(message);
        }
    }

    /** Returns null for a resource that has no trouble. */
    static @Nullable Trouble of(State state, String reason, String message, String name) {
        if (state == State.STUCK) {
            return new Trouble(Sort.STUCK, "");
        } else if (state != State.FAILED && state != State.WAITING && state != State.DELETING) {
            return null;
        }
        // Of several children's failures, each has a line, and the first counts.
        String said =
                message.replace(Verdict.DELETION_FAILS, "").lines().findFirst().orElse("");
        for (Sort sort : Sort.values()) {
            Matcher found = sort.message.matcher(said);
            if (sort.reasons.contains(reason) && found.find()) {
                return new Trouble(sort, subject(sort, found.groupCount() == 0 ? "" : found.group(1), name));
            }
        }
        return state == State.DELETING
                ? new Trouble(Sort.DELETION, "")
                : new Trouble(state == State.FAILED ? Sort.OTHER_FAILURE : Sort.OTHER_WAIT, reason);
    }

    static Trouble of(ResourceDetail.Condition condition) {
        return new Trouble(Sort.CONDITION, Texts.shorten(condition.type() + "=" + condition.status(), LONGEST_SUBJECT));
    }

    static Trouble of(Loop loop) {
        return loop.type() == Loop.Type.UNSTABLE
                ? new Trouble(Sort.UNSTABLE, loop.field())
                : new Trouble(Sort.FIGHT, requireNonNullElse(loop.rival(), "an unknown writer"));
    }

    private static String subject(Sort sort, String found, String name) {
        return switch (sort) {
            case MISSING_INPUT -> ("AEIOU".indexOf(found.charAt(0)) < 0 ? "a " : "an ") + found;
            case INVALID -> found.replaceAll("\\[[^]]*]", "[]");
            case WAIT, TERMINAL, EXCEPTION ->
                Texts.shorten(
                        PARTICULAR
                                .matcher(found)
                                .replaceAll(part -> STATUS.matcher(part.group()).matches() ? "$0" : "…")
                                .replaceAll(
                                        name.length() < 3 ? "…" : "\\S*\\b" + Pattern.quote(name) + "\\b[\\w-]*", "…"),
                        LONGEST_SUBJECT);
            default -> found;
        };
    }

    /** Returns what follows the number of resources, as in "52 wait for a Secret". */
    @Override
    public String toString() {
        return sort.text.replace("%s", subject);
    }
}
