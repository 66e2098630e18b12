package dev.reckon.internal.decide;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reckon.Pruning;
import dev.reckon.internal.decide.Graph.Kind;
import dev.reckon.internal.decide.Graph.Node;
import dev.reckon.internal.decide.Graph.Option;
import dev.reckon.internal.decide.Graph.State;
import dev.reckon.internal.model.ObjectKey;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Checks the rules for removal on every graph of up to three children and every way in which a pass can end. The
 * properties are stated on the model, and share no code with the rules.
 */
class EveryGraphTest {
    private static final ObjectKey PRIMARY = new ObjectKey("test", "Widget", "ns", "a");

    /** How the reconciler returned. */
    enum End {
        PLAINLY,
        SAYING_PRUNE,
        FAILING,
        WAITING,
        REQUEUEING,
        CHANGING_ITS_SPEC,
        MISSING_AN_UNFIT_OBJECT
    }

    private record Run(Pruning pruning, End end) {
        PassFacts facts() {
            // A call of prune() must not outweigh a failure or an incomplete list.
            boolean said = pruning == Pruning.EXPLICIT
                    && EnumSet.of(End.SAYING_PRUNE, End.FAILING, End.MISSING_AN_UNFIT_OBJECT)
                            .contains(end);
            return new PassFacts(
                    pruning,
                    said,
                    end == End.FAILING,
                    end == End.WAITING ? "something" : null,
                    end == End.REQUEUEING,
                    end == End.CHANGING_ITS_SPEC,
                    end == End.MISSING_AN_UNFIT_OBJECT ? PRIMARY : null);
        }

        /** Returns whether the pass is to be taken at its word. */
        boolean isComplete() {
            return pruning == Pruning.EXPLICIT && end == End.SAYING_PRUNE;
        }
    }

    private static final List<Run> RUNS = Stream.concat(
                    Stream.of(End.values()).map(end -> new Run(Pruning.EXPLICIT, end)),
                    Stream.of(new Run(Pruning.NEVER, End.PLAINLY)))
            .toList();

    @Test
    void pruningTakesWhatIsUnwantedAndNothingElse() {
        assertThat(Graph.forEach(graph -> RUNS.forEach(run -> checkPruning(Gate.STANDARD, graph, run))))
                .isGreaterThan(30_000);
    }

    @Test
    void everyTeardownEndsInOrderAndSparesWhatIsKept() {
        assertThat(Graph.forEach(graph -> checkTeardown(Gate.STANDARD, graph))).isGreaterThan(30_000);
    }

    @Test
    void replacementLosesNothingThatItNeedNot() {
        assertThatCode(() -> checkReplacements(Gate.STANDARD)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @EnumSource(Gate.Rule.class)
    void someCheckFailsWithoutEachRuleOfTheGate(Gate.Rule removed) {
        Gate weakened = new Gate(EnumSet.complementOf(EnumSet.of(removed)));

        assertThatThrownBy(() -> {
                    checkReplacements(weakened);
                    Graph.forEach(graph -> {
                        checkTeardown(weakened, graph);
                        RUNS.forEach(run -> checkPruning(weakened, graph, run));
                    });
                })
                .isInstanceOf(AssertionError.class)
                .hasStackTraceContaining("It does not hold");
    }

    private static void checkPruning(Gate gate, Graph graph, Run run) {
        graph.reset();
        if (!graph.any(node -> node.sort.state() == State.UNDECLARED)) {
            return;
        }
        List<Declared> declared = new ArrayList<>();

        for (Node node : graph.nodes) {
            if (node.isDeclared()) {
                declared.add(new Declared(
                        node.key, Declared.Standing.valueOf(node.sort.state().name()), node.existing(), false, true));
            }
        }
        PruneRules rules = new PruneRules(gate, run.facts(), declared);

        graph.settle(
                () -> rules.decide(
                        graph.present().stream()
                                .filter(node -> !node.isDeclared())
                                .map(Node::existing)
                                .toList(),
                        Map.of()),
                (node, remove) -> checkPruned(graph, run, node, remove));

        boolean settled = !graph.any(node -> node.isDeclared() && node.sort.state() != State.READY);
        for (Node node : graph.present()) {
            graph.require(!node.has(Option.KEEP) || !node.referenced, "the garbage collector cannot take a kept child");
            if (run.isComplete() && settled && !node.isDeclared() && !node.deleting) {
                graph.require(mayStay(graph, node), "what is no longer wanted goes");
            }
        }
    }

    private static void checkPruned(Graph graph, Run run, Node node, Decision.Remove remove) {
        boolean consent = node.has(Option.PRUNE);
        graph.require(run.isComplete() && !node.isDeclared(), "only what a pass meant to leave out goes");
        graph.require(!isKept(graph, node), "what is marked to be kept stays, with what it mounts");
        graph.require(consent || !(node.is(Kind.CLAIM) || node.has(Option.ONCE)), "data goes only with consent");
        graph.require(consent || !node.is(Kind.JOB), "a Job runs to its end");
        graph.require(remove.means() == (node.is(Kind.POD) ? Means.EVICT : Means.DELETE), "a running Pod is evicted");
        graph.require(!graph.any(other -> other.sort.state() == State.REFUSED), "nothing goes beside a refused child");
        graph.require(
                !graph.any(user ->
                        user.after.contains(node) && (user.sort.state() == State.NOT_READY || isRunningJob(user))),
                "nothing goes that is still in use");
        graph.require(
                !graph.any(other -> other.sort.state() == State.NOT_READY && other.is(node.sort.kind())),
                "nothing goes while its successor rolls out");
        graph.require(
                !graph.any(user -> user.deleting && user.after.contains(node) && !user.is(Kind.CLAIM)),
                "what came after a child has gone before it");
    }

    /** A child may stay for what it is, or for one that needs it and is running or on its way out. */
    private static boolean mayStay(Graph graph, Node node) {
        return isProtected(graph, node)
                || graph.any(user -> (user.after.contains(node) || user.mounts.contains(node))
                        && !user.isDeclared()
                        && (user.deleting || isRunningJob(user) || !isProtected(graph, user)));
    }

    private static boolean isProtected(Graph graph, Node node) {
        return isKept(graph, node)
                || (!node.has(Option.PRUNE) && (node.is(Kind.CLAIM) || node.is(Kind.JOB) || node.has(Option.ONCE)));
    }

    private static boolean isRunningJob(Node node) {
        return node.is(Kind.JOB) && !node.has(Option.PRUNE);
    }

    private static boolean isKept(Graph graph, Node node) {
        return node.has(Option.KEEP) || graph.isMounted(node, user -> user.has(Option.KEEP));
    }

    private static void checkTeardown(Gate gate, Graph graph) {
        graph.reset();

        Map<ObjectKey, Decision> last = graph.settle(
                () -> RemovalOrder.tearDown(
                        gate,
                        PRIMARY,
                        graph.present().stream().map(Node::existing).toList()),
                (node, remove) -> {
                    graph.require(!isKept(graph, node), "what is marked to be kept stays, with what it mounts");
                    graph.require(remove.means() == Means.DELETE, "no disruption budget can hold a teardown");
                    graph.require(!graph.isMounted(node, user -> true), "a claim goes after what mounts it");
                    // A claim gives way where its order contradicts a mount.
                    graph.require(
                            !graph.any(user -> user.after.contains(node)
                                    && !isKept(graph, user)
                                    && !(user.is(Kind.CLAIM) && graph.any(any -> !any.mounts.isEmpty()))),
                            "children go in reverse order");
                });

        boolean stuck = graph.any(node -> node.sort.state() == State.STUCK);
        for (Node node : graph.present()) {
            graph.require(isKept(graph, node) ? !node.referenced : stuck, "a teardown ends, and releases what is kept");
        }
        graph.require(
                last.values().stream().anyMatch(decision -> decision.reason().is(RemovalOrder.Wait.GOING)) == stuck,
                "a teardown waits exactly while a child is held by someone else");
    }

    private static void checkReplacements(Gate gate) {
        for (Stake stake : Stake.values()) {
            for (int bits = 0; bits < 16; bits++) {
                boolean kept = (bits & 1) != 0;
                boolean leftBehind = (bits & 2) != 0;
                boolean consent = (bits & 4) != 0 && !leftBehind;
                boolean sameSelector =
                        (bits & 8) != 0 && !leftBehind && (stake == Stake.PODS || stake == Stake.PODS_AND_DATA);
                Existing object = new Existing(
                        PRIMARY,
                        "",
                        new Placement(0, true, true, kept, false),
                        Needs.NONE,
                        stake,
                        "",
                        Set.of(),
                        "",
                        true,
                        false);
                Reason reason = leftBehind ? Gate.Motive.LEFT_BEHIND.of() : Gate.Motive.RECREATED.of("immutable");

                Decision decision = gate.judge(object, new Gate.Request(reason, consent, sameSelector, null));

                boolean losesData = stake == Stake.DATA || (stake == Stake.PODS_AND_DATA && !sameSelector);
                Means expected = kept || (losesData && !consent)
                        ? null
                        : sameSelector ? Means.ORPHAN : stake == Stake.RUNNING_POD ? Means.EVICT : Means.DELETE;
                if ((decision instanceof Decision.Replace replace ? replace.means() : null) != expected) {
                    throw new AssertionError(
                            "It does not hold that " + object + " is replaced by " + expected + ": " + decision);
                }
            }
        }
    }
}
