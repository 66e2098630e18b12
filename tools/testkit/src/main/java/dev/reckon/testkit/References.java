package dev.reckon.testkit;

import dev.reckon.Pruning;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The states that creating the resource leads to, for each content. Each is found when it is first needed, in a run of
 * its own, so none may be asked for during another run.
 */
final class References {
    private final Setting setting;
    private final Example example;
    private final Duration patience;
    private final Map<List<Object>, Optional<Snapshot>> known = new ConcurrentHashMap<>();

    // If it does, a resource with none is one that the operator does not handle.
    private volatile boolean keepsCondition;

    References(Setting setting, Example example, Duration patience) {
        this.setting = setting;
        this.example = example;
        this.patience = patience;
    }

    void put(Snapshot created) {
        keepsCondition = created.resource().isReady();
        known.put(List.of(created.content(), 0), Optional.of(created));
    }

    /** Returns how a state differs from that of a new resource. It cannot, if a new one is refused or is not ready. */
    List<String> differences(Snapshot state) {
        List<String> rough = compare(state, 0);
        // A second new one shows which values are generated.
        return rough.isEmpty() ? rough : compare(state, 1);
    }

    /** Returns the leftovers that stay only because nobody has said whether they may go, each with the cure. */
    List<String> undecided(Snapshot state) {
        return !prunes() || !state.resource().at("status.conditions").toJson().contains("ChildLeftOut")
                ? List.of()
                : get(state.content(), 0)
                        .map(fresh -> Checks.undecided(state, fresh))
                        .orElse(List.of());
    }

    /** Returns whether a field of a state has a value that differs each time. */
    boolean isGenerated(Snapshot state, State.Field field) {
        List<String> first = valueOf(state, 0, field);
        return !first.isEmpty()
                && !first.equals(Expectation.values(state.state(), field))
                && !first.equals(valueOf(state, 1, field));
    }

    Optional<Snapshot> get(Json content, int run) {
        List<Object> key = List.of(content, run);
        // Not computeIfAbsent, which would hold up the other runs.
        Optional<Snapshot> state = known.containsKey(key) ? known.get(key) : create(content);
        known.put(key, state);
        return state;
    }

    private List<String> compare(Snapshot state, int other) {
        return get(state.content(), 0)
                .flatMap(first -> get(state.content(), other)
                        .map(second -> Checks.differences(
                                state,
                                first,
                                prunes(),
                                new Expectation(first.state(), second.state(), setting.ignored))))
                .orElse(List.of());
    }

    private boolean prunes() {
        return setting.operators.stream().noneMatch(spec -> spec.pruning() == Pruning.NEVER);
    }

    private List<String> valueOf(Snapshot state, int run, State.Field field) {
        return get(state.content(), run)
                .map(fresh -> Expectation.values(fresh.state(), field))
                .orElse(List.of());
    }

    private Optional<Snapshot> create(Json content) {
        try (Subject subject = new Subject(setting, example, patience)) {
            subject.create(content.tree().getAsJsonObject());
            return Optional.of(subject.settle(subject.path(), Snapshot::isAnswered))
                    .filter(state -> state.resource().isReady() || (!keepsCondition && state.isReady()));
        } catch (KubeException | Finding useless) {
            // The run that edits its way there reports a loop.
            return Optional.empty();
        }
    }
}
