package dev.reckon.internal.reconcile.removal;

import static java.util.Objects.requireNonNull;

import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Gate;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.model.ObjectKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out which of the children that could go have to stay, because what stays keeps what it needs. */
public final class Survivors {
    /** Why a child stays for the sake of another. */
    public enum Rule implements Reason.Code {
        NEEDED("%s stays, and cannot do without it. It goes once that is gone or no longer uses it"),
        IN_NAMESPACE("%s stays, and with it all that is in it. Delete that Namespace by hand to let it go"),
        BESIDE_DATA(
                "it was declared with once, and %s may be locked without it. Delete it by hand once that data is gone"),
        USER_KEPT("%s came after it or needs it, and is kept");

        private final String clause;

        Rule(String clause) {
            this.clause = clause;
        }

        @Override
        public String clause() {
            return clause;
        }
    }

    private final Dependencies dependencies;
    private final Set<ObjectKey> candidates = new HashSet<>();
    private final Map<ObjectKey, List<Existing>> byNamespace = new HashMap<>();
    private final Deque<Existing> once = new ArrayDeque<>();
    private final Map<ObjectKey, Reason> reasons = new HashMap<>();
    private final Deque<Existing> unfollowed = new ArrayDeque<>();

    /** The candidates are the children that could go. */
    Survivors(Dependencies dependencies, Collection<Existing> candidates) {
        this.dependencies = dependencies;
        for (Existing child : candidates) {
            // A grant stays for no other child's sake.
            if (child.stake() != Stake.GRANT) {
                this.candidates.add(child.key());
            }
            byNamespace
                    .computeIfAbsent(Dependencies.namespace(child.key().namespace()), unused -> new ArrayList<>())
                    .add(child);
            if (child.isOnce()) {
                once.add(child);
            }
        }
    }

    /** Returns whether only a person or a change of the reconciler can end a reason to stay. */
    public static boolean isLasting(Reason reason) {
        return reason.code() instanceof Rule
                ? !reason.is(Rule.USER_KEPT)
                : reason.code() instanceof Gate.Rule && !reason.is(Gate.Rule.STILL_RUNNING);
    }

    /** Returns why a candidate stays, or null if it goes. The first reason that it was given counts. */
    @Nullable
    Reason reasonFor(ObjectKey child) {
        return reasons.get(child);
    }

    /** Takes in that a candidate stays for a reason of its own. {@link #follow} finds what it needs. */
    void keep(Existing child, Reason reason) {
        if (reasons.putIfAbsent(child.key(), reason) == null) {
            unfollowed.add(child);
        }
    }

    /** Keeps those of some children that are candidates. */
    void keepAll(Stream<Existing> needs, Reason reason) {
        needs.filter(need -> candidates.contains(need.key())).forEach(need -> keep(need, reason));
    }

    /** Keeps what the children in other clusters need. */
    void keepFor(OtherClusters others, Collection<Existing> children) {
        for (Existing child : children) {
            Reason reason =
                    candidates.contains(child.key()) && !reasons.containsKey(child.key()) ? others.keep(child) : null;
            if (reason != null) {
                keep(child, reason);
            }
        }
        follow();
    }

    /** Keeps what a child cannot exist or run without. */
    void keepNeedsOf(Existing user, Reason reason) {
        keepAll(dependencies.containersOf(user), reason);
        if (user.runs()) {
            keepAll(dependencies.inputsOf(user), reason);
        }
        if (user.stake().mayBeData()) {
            keepOnce(isLasting(reason) ? Rule.BESIDE_DATA.of(user.key()) : reason);
        }
    }

    /**
     * Keeps the {@code once} children for the claims that StatefulSets have made in some namespaces, unless those go.
     */
    void keepOnceForClaims(Set<String> namespaces) {
        for (String name : namespaces) {
            ObjectKey namespace = Dependencies.namespace(name);
            if (!candidates.contains(namespace) || reasons.containsKey(namespace)) {
                keepOnce(Rule.BESIDE_DATA.of("the claims of a StatefulSet in the namespace " + name));
            }
        }
        follow();
    }

    /** Keeps what the children that stay so far need, and what those need in turn. */
    void follow() {
        while (!unfollowed.isEmpty()) {
            Existing user = unfollowed.remove();
            boolean lasting = isLasting(requireNonNull(reasons.get(user.key())));
            Reason needed = (lasting ? Rule.NEEDED : Rule.USER_KEPT).of(user.key());
            keepAll(
                    byNamespace.getOrDefault(user.key(), List.of()).stream(),
                    lasting ? Rule.IN_NAMESPACE.of(user.key()) : needed);
            keepNeedsOf(user, needed);
            // What does nothing, such as a claim, came after another child only to be made.
            if (user.runs() || !lasting) {
                keepAll(dependencies.declaredNeedsOf(user), needed);
            }
        }
    }

    private void keepOnce(Reason reason) {
        keepAll(once.stream(), reason);
        once.clear();
    }
}
