package dev.reckon.internal.decide;

import dev.reckon.internal.model.ObjectKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Up to three children of one primary, and a model of what a cluster does with the decisions on them. */
final class Graph {
    /** A claim is mounted by every Pod and workload of a graph that has mounts. */
    enum Kind {
        PLAIN(Stake.NOTHING),
        CLAIM(Stake.DATA),
        POD(Stake.RUNNING_POD),
        JOB(Stake.RUNNING_JOB),
        WORKLOAD(Stake.PODS);

        final Stake stake;

        Kind(Stake stake) {
            this.stake = stake;
        }
    }

    enum Option {
        NONE,
        PRUNE,
        KEEP,
        ONCE
    }

    enum State {
        READY,
        NOT_READY,
        REFUSED,
        UNDECLARED,
        /** It is undeclared and terminating, and someone's finalizer holds it for good. */
        STUCK
    }

    record Sort(Kind kind, Option option, State state) {}

    /** One child. Its order and needs are those that declaring it after some of the earlier ones would store. */
    static final class Node {
        final Sort sort;
        final ObjectKey key;
        final List<Node> after = new ArrayList<>();
        final List<Node> mounts = new ArrayList<>();
        int order;
        boolean gone;
        boolean deleting;
        boolean referenced;
        private Existing[] facts = new Existing[4];

        Node(Sort sort, int index) {
            this.sort = sort;
            this.key = new ObjectKey("", sort.kind().name(), "ns", String.valueOf(index));
        }

        boolean isDeclared() {
            return sort.state() != State.UNDECLARED && sort.state() != State.STUCK;
        }

        boolean is(Kind kind) {
            return sort.kind() == kind;
        }

        boolean has(Option option) {
            return sort.option() == option;
        }

        Existing existing() {
            int state = (deleting ? 1 : 0) + (referenced ? 2 : 0);
            if (facts[state] == null) {
                Placement placement = new Placement(
                        order,
                        has(Option.PRUNE) || (has(Option.NONE) && !is(Kind.CLAIM)),
                        has(Option.PRUNE),
                        has(Option.KEEP),
                        false);
                facts[state] = new Existing(
                        key,
                        key.name(),
                        placement,
                        new Needs(names(after), Set.of()),
                        sort.kind().stake,
                        is(Kind.CLAIM) ? key.name() : "",
                        names(mounts),
                        "",
                        referenced,
                        deleting);
            }
            return facts[state];
        }

        @Override
        public String toString() {
            return key.name() + ": " + sort + " after " + names(after) + " mounts " + names(mounts);
        }

        private static Set<String> names(List<Node> nodes) {
            return nodes.stream().map(node -> node.key.name()).collect(Collectors.toSet());
        }
    }

    // Every combination that a rule can tell from another: options matter only once a child is undeclared.
    private static final List<Sort> SORTS = sorts();

    final List<Node> nodes = new ArrayList<>();

    private Graph(List<Sort> sorts, int edges, boolean mounts) {
        int edge = 0;
        for (Sort sort : sorts) {
            Node node = new Node(sort, nodes.size());
            for (Node earlier : nodes) {
                if ((edges >> edge++ & 1) == 1) {
                    node.after.add(earlier);
                    node.order = Math.max(node.order, earlier.order + 1);
                }
            }
            nodes.add(node);
        }
        for (Node node : nodes) {
            if (mounts && (node.is(Kind.POD) || node.is(Kind.WORKLOAD))) {
                nodes.stream().filter(other -> other.is(Kind.CLAIM)).forEach(node.mounts::add);
            }
        }
    }

    /** Gives every graph to a check, the smallest first, and returns their number. */
    static int forEach(Consumer<Graph> check) {
        int count = 0;
        for (int size : List.of(1, 2, 3)) {
            count += SORTS.parallelStream()
                    .mapToInt(first -> forEach(new ArrayList<>(List.of(first)), size, check))
                    .sum();
        }
        return count;
    }

    /** Puts every child back as it was before any decision. A kept one has an owner reference, as after an upgrade. */
    void reset() {
        for (Node node : nodes) {
            node.gone = false;
            node.deleting = node.sort.state() == State.STUCK;
            node.referenced = true;
        }
    }

    List<Node> present() {
        List<Node> present = new ArrayList<>(nodes);
        present.removeIf(node -> node.gone);
        return present;
    }

    /**
     * Decides and acts until nothing more is decided, and returns the last decisions.
     *
     * @param onRemove sees each removal before it is carried out
     */
    Map<ObjectKey, Decision> settle(
            Supplier<Map<ObjectKey, Decision>> rules, BiConsumer<Node, Decision.Remove> onRemove) {
        for (int round = 0; ; round++) {
            require(round <= nodes.size(), "a pass on the result decides nothing");
            Map<ObjectKey, Decision> decisions = rules.get();
            boolean acted = false;
            for (Node node : nodes) {
                if (decisions.get(node.key) instanceof Decision.Remove remove) {
                    require(!node.deleting, "nothing is deleted twice");
                    onRemove.accept(node, remove);
                }
            }
            for (Node node : nodes) {
                Decision decision = decisions.get(node.key);
                node.deleting |= decision instanceof Decision.Remove;
                node.referenced &= !(decision instanceof Decision.Mend mend
                        && mend.placement().retain());
                acted |= decision instanceof Decision.Remove || decision instanceof Decision.Mend;
            }
            if (!acted) {
                return decisions;
            }
            // As Kubernetes does, a claim stays for as long as something mounts it.
            for (boolean claims : List.of(false, true)) {
                for (Node node : nodes) {
                    node.gone |= node.is(Kind.CLAIM) == claims
                            && node.deleting
                            && node.sort.state() != State.STUCK
                            && !isMounted(node, user -> true);
                }
            }
        }
    }

    boolean isMounted(Node claim, Predicate<Node> by) {
        return any(user -> user.mounts.contains(claim) && by.test(user));
    }

    boolean any(Predicate<Node> test) {
        for (Node node : nodes) {
            if (!node.gone && test.test(node)) {
                return true;
            }
        }
        return false;
    }

    void require(boolean holds, String property) {
        if (!holds) {
            throw new AssertionError("It does not hold that " + property + ", for " + nodes);
        }
    }

    private static int forEach(List<Sort> chosen, int size, Consumer<Graph> check) {
        int count = 0;
        if (chosen.size() < size) {
            for (Sort sort : SORTS) {
                chosen.add(sort);
                count += forEach(chosen, size, check);
                chosen.remove(chosen.size() - 1);
            }
            return count;
        }
        for (int edges = 0; edges < 1 << (size * (size - 1) / 2); edges++) {
            for (boolean mounts : isRelabelling(chosen, edges) ? List.<Boolean>of() : List.of(false, true)) {
                Graph graph = new Graph(chosen, edges, mounts);
                if (!mounts || graph.any(node -> !node.mounts.isEmpty())) {
                    check.accept(graph);
                    count++;
                }
            }
        }
        return count;
    }

    /** Returns whether a graph of three is another one with its children numbered differently. */
    private static boolean isRelabelling(List<Sort> sorts, int edges) {
        IntPredicate descends = at -> SORTS.indexOf(sorts.get(at)) > SORTS.indexOf(sorts.get(at + 1));
        // The bits say, from the lowest: 1 comes after 0, 2 comes after 0, 2 comes after 1.
        return sorts.size() == 3
                && switch (edges) {
                    case 0b000 -> descends.test(0) || descends.test(1);
                    case 0b010, 0b100 -> true;
                    case 0b011 -> descends.test(1);
                    case 0b110 -> descends.test(0);
                    default -> false;
                };
    }

    private static List<Sort> sorts() {
        List<Sort> sorts = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            for (Option option : Option.values()) {
                boolean distinct = switch (option) {
                    case NONE -> true;
                    case PRUNE -> kind != Kind.POD;
                    case KEEP -> kind == Kind.CLAIM || kind == Kind.POD;
                    case ONCE -> kind == Kind.PLAIN;
                };
                if (distinct) {
                    sorts.add(new Sort(kind, option, State.UNDECLARED));
                }
            }
        }
        for (Kind kind : List.of(Kind.PLAIN, Kind.POD)) {
            Stream.of(State.READY, State.NOT_READY, State.STUCK)
                    .forEach(state -> sorts.add(new Sort(kind, Option.NONE, state)));
        }
        sorts.add(new Sort(Kind.PLAIN, Option.NONE, State.REFUSED));
        return sorts;
    }
}
