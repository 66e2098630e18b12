package dev.reckon.testkit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs a scenario cleanly, then again for each of the operator's writes with each of five faults: a restart after it, a
 * lost reply, a 409, a 500 and a lagging watch. It also backs up and restores all objects after each step. Each run
 * must reach the clean state after every step, generated names and values aside; must create no more objects and
 * generate no value more often; and must end in silence.
 *
 * <p>Each run has a new namespace, a new Spring context and an {@linkplain WorkloadSimulator#automatic() automatic}
 * simulator, on a control plane that only explorations use. The application's webhooks are served. It needs Reckon's
 * engine on the class path, but no JUnit.
 *
 * <p>The scenario first runs twice without faults. That gives the list of writes and the state after each step, and
 * shows which values are generated: those that differ between the two runs. Generated names, UIDs, times and versions
 * are not compared. A step may make further namespaces with {@link Kube#newNamespace}. Leader election is off, and Pods
 * are reported as long ready, so that no roll waits for its {@code minReady}. These are the faults:
 *
 * <ul>
 *   <li>{@code restart}: the write commits, the operator is cut off before it hears so, and a new one starts.
 *   <li>{@code lost-reply}: the write commits, and the connection closes. Its watch event is held back until the
 *       operator is idle.
 *   <li>{@code conflict} and {@code server-error}: the write is answered with 409 or 500, and never reaches the server.
 *   <li>{@code lagging-watch}: the write succeeds, but its event is held back. Meanwhile the scenario's objects get an
 *       annotation, which causes a pass.
 *   <li>{@code crash}, only at the writes of {@code remember}: the operator is cut off before the write is sent, and a
 *       new one starts.
 *   <li>{@code restore}, after a step: all objects are lost and restored, children first, with no UID, owner reference
 *       or status. Generated values must survive.
 * </ul>
 *
 * <p>A write that depends on timing may not occur in its run. If most faults at the writes that both clean runs made
 * are not reached, the exploration fails. If most of all faults are not, it warns.
 */
public final class FaultExploration {
    private static final String REPLAY_PROPERTY = "reckon.testkit.replay";
    private final Setting setting;
    private final List<Consumer<Kube>> steps = new ArrayList<>();
    private String replay = System.getProperty(REPLAY_PROPERTY, "");

    private FaultExploration(List<Class<?>> sources) {
        this.setting = new Setting(sources, Duration.ofMillis(500));
    }

    /**
     * An exploration of a Spring context made of these classes and Reckon's engine, with no web server. Name an
     * operator and the beans that it needs: a whole application works too, but is started once or twice for every run.
     */
    public static FaultExploration of(Class<?>... components) {
        return new FaultExploration(List.of(components));
    }

    /** Adds a step to the scenario. It acts through the client that it is given, and waits for the outcome. */
    public FaultExploration step(Consumer<Kube> step) {
        steps.add(step);
        return this;
    }

    /**
     * Adds something that must hold after each step of every run, such as the number of things outside the cluster.
     *
     * @param check throws an {@link AssertionError} if it does not
     */
    public FaultExploration invariant(String name, Consumer<Kube> check) {
        setting.invariants.add(Setting.named(name, check));
        return this;
    }

    /**
     * Adds something that must hold after each write of the operator, such as that a majority is up. Workloads then
     * become ready only while the operator is idle. It is also tested while a resource is first created, and while it
     * is deleted.
     *
     * @param check throws an {@link AssertionError} if it does not, and waits for nothing
     */
    public FaultExploration always(String name, Consumer<Kube> check) {
        setting.always.add(Setting.named(name, check));
        return this;
    }

    /**
     * Adds Spring properties, each as {@code name=value}. A value may use the property
     * {@code reckon.testkit.namespace}, to give each run its own part of a service outside the cluster.
     */
    public FaultExploration properties(String... properties) {
        setting.properties.addAll(List.of(properties));
        return this;
    }

    /** As {@link ReckonTest#crds()}. */
    public FaultExploration crds(String... locations) {
        setting.crds.addAll(List.of(locations));
        return this;
    }

    /** Leaves fields that may rightly differ, such as {@code status.attempts}, out of the comparison of all objects. */
    public FaultExploration ignoring(String... paths) {
        setting.ignored.addAll(List.of(paths));
        return this;
    }

    /**
     * Makes this many runs at once, instead of one. Each operator then sees only its own namespace, so the scenario
     * must stay in it, and the names of cluster-scoped children must include it.
     */
    public FaultExploration parallelism(int runs) {
        setting.parallelism(runs);
        return this;
    }

    /** How long the operator must make no request to count as silent, instead of 500 ms. */
    public FaultExploration silence(Duration quiet) {
        setting.quiet = quiet;
        return this;
    }

    /** How long each wait in a run may take, instead of 30 s. */
    public FaultExploration timeout(Duration timeout) {
        setting.timeout = timeout;
        return this;
    }

    /**
     * Injects only the fault that a failure named, such as {@code lost-reply:create:pods:2}, or several that are
     * separated by commas, in which a star stands for any text. The system property {@code reckon.testkit.replay} does
     * the same.
     */
    public FaultExploration replay(String id) {
        replay = id;
        return this;
    }

    /**
     * Explores, up to the first run that fails.
     *
     * @throws AssertionError that names the write, the fault, what went wrong and how to replay it
     */
    public Result run() {
        if (steps.isEmpty()) {
            throw new IllegalStateException("The scenario is empty. Add at least one step(kube -> ...).");
        }
        return setting.explore(this::explore);
    }

    private Result explore() {
        List<Trial.Clean> clean = setting.inParallel(List.of(1, 2), run -> {
            try (Trial trial = new Trial(setting, steps)) {
                return trial.runCleanly();
            }
        });
        List<Expectation> expectations = expectations(clean.get(0), clean.get(1));
        List<Injection> injections = injections(clean);
        List<Boolean> reached = setting.inParallel(injections, injection -> {
            try (Trial trial = new Trial(setting, steps)) {
                return trial.run(injection, expectations);
            } catch (AssertionError e) {
                throw new AssertionError(
                        e.getMessage() + "\nReplay it alone with -D" + REPLAY_PROPERTY + "=" + injection.id(),
                        e.getCause());
            }
        });
        List<Injection> missed = IntStream.range(0, injections.size())
                .filter(i -> !reached.get(i))
                .mapToObj(injections::get)
                .toList();
        List<Injection> usual = Injection.allFor(clean.get(0).writes());
        usual.retainAll(Injection.allFor(clean.get(1).writes()));
        Injection.shortfall(injections, usual, missed).ifPresent(text -> System.err.println("[reckon] " + text));
        return new Result(
                injections.stream()
                        .filter(each -> !missed.contains(each))
                        .map(Injection::id)
                        .toList(),
                missed.stream().map(Injection::id).toList());
    }

    private List<Expectation> expectations(Trial.Clean first, Trial.Clean second) {
        List<Expectation> expectations = new ArrayList<>();
        for (int i = 0; i < steps.size(); i++) {
            Expectation expectation =
                    new Expectation(first.states().get(i), second.states().get(i), setting.ignored);
            List<String> differences = expectation.differences(second.states().get(i));
            if (!differences.isEmpty()) {
                throw new AssertionError(
                        "Two runs without any fault differ after step " + (i + 1) + ":\n  "
                                + String.join("\n  ", differences)
                                + "\nLet the step wait for its outcome, use generateName for random names, or add ignoring(path).");
            }
            expectations.add(expectation);
        }
        return expectations;
    }

    private List<Injection> injections(List<Trial.Clean> clean) {
        List<Injection> all = clean.stream()
                .flatMap(run -> Injection.allFor(run.writes()).stream())
                .distinct()
                .collect(Collectors.toCollection(ArrayList::new));
        if (all.isEmpty()) {
            throw new AssertionError("The operator wrote nothing, so there is nothing to explore."
                    + " Check that it is among the components, and that a step creates one of its resources.");
        }
        IntStream.rangeClosed(1, steps.size()).mapToObj(Injection::restoreAfter).forEach(all::add);
        List<Injection> chosen = all.stream()
                .filter(one -> replay.isEmpty()
                        || Stream.of(replay.split(",", -1))
                                .anyMatch(id -> one.id()
                                        .matches(Pattern.quote(id.strip()).replace("*", "\\E.*\\Q"))))
                .toList();
        if (chosen.isEmpty()) {
            throw new IllegalArgumentException("Cannot replay " + replay + ". This scenario has "
                    + all.stream().map(Injection::id).toList());
        }
        return chosen;
    }

    /**
     * What an exploration covered, as the ids that {@link #replay} takes.
     *
     * @param survived the faults that were injected and did no harm
     * @param notReached those whose write did not occur in their run, such as an interim status that timing skipped
     */
    public record Result(List<String> survived, List<String> notReached) {
        /** Copies the lists. */
        public Result {
            survived = List.copyOf(survived);
            notReached = List.copyOf(notReached);
        }
    }
}
