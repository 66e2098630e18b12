package dev.reckon.testkit;

import com.google.gson.JsonElement;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.spec.UsedCalls;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks for an operator's bugs with no scenario and no assertions. It makes edits of one example from the schema of its
 * CRD, mixes in what people do to a cluster, and checks that:
 *
 * <ul>
 *   <li>editing a resource ends in the same state as creating it so, also after a spec that fails;
 *   <li>the operator falls silent;
 *   <li>no edit deletes a volume or a generated secret;
 *   <li>Pods restart only if their template differs;
 *   <li>a leftover of a kind that Reckon does not know has {@code PRUNE} or {@code RETAIN};
 *   <li>a version whose Pods crash takes down only a minority of them;
 *   <li>nothing {@linkplain #outside outside the cluster} changes without an edit;
 *   <li>deleting the resource, or its namespace, leaves only what is retained, or is data.
 * </ul>
 *
 * <p>It runs as a {@link FaultExploration} does: on a real API server, under the generated RBAC, with the garbage
 * collector, the namespace controller, simulated workloads and the application's webhooks.
 *
 * <p>It changes each field, removes it and puts it back, tries bounds and enum values, and lets lists and maps grow and
 * shrink. What may rightly depend on history, such as a {@code once} value or an immutable field that the server
 * refuses, raises no alarm.
 */
public final class EditExploration {
    private static final String SEED_PROPERTY = "reckon.testkit.seed";

    private final Setting setting;
    private final Example example;
    private final Map<String, List<JsonElement>> values = new HashMap<>();
    private final Set<String> leftOut = new HashSet<>();
    private final List<String> mayGo = new ArrayList<>();
    private long seed = Long.getLong(SEED_PROPERTY, 1);
    private int budget = 20;
    private boolean withoutOutside;
    private @Nullable Edit version;
    private Duration patience = Duration.ofMillis(1500);

    private EditExploration(Example example, List<Class<?>> sources) {
        this.example = example;
        this.setting = new Setting(sources, Duration.ofMillis(150));
    }

    /**
     * An exploration of one resource, which must become ready.
     *
     * @param example its YAML, after that of any objects which it needs, such as a Secret
     * @param components as for {@link FaultExploration#of}
     */
    public static EditExploration of(String example, Class<?>... components) {
        return new EditExploration(Example.parse(example), List.of(components));
    }

    /**
     * Gives a field these values, in place of made-up ones. They are tried first.
     *
     * @param field such as {@code spec.image}, or {@code spec.ports[].name} for the first item of a list
     * @param values texts, numbers, booleans, lists or maps
     */
    public EditExploration values(String field, Object... values) {
        this.values.put(
                field, Stream.of(values).map(value -> Json.of(value).tree()).toList());
        return this;
    }

    /**
     * Leaves out fields, such as {@code spec.zone}, or things that people do: {@code restart}, {@code pause},
     * {@code rush}, {@code replace}, {@code copy}, {@code restore}, {@code edit-child}, {@code delete-child},
     * {@code bad-version} and {@code delete-namespace}.
     */
    public EditExploration leavingOut(String... fieldsOrActions) {
        leftOut.addAll(List.of(fieldsOrActions));
        return this;
    }

    /**
     * Lets edits delete the objects of a kind, such as {@code PersistentVolumeClaim}, or one, such as {@code Secret
     * a-key}.
     */
    public EditExploration allowingLossOf(String... objects) {
        mayGo.addAll(List.of(objects));
        return this;
    }

    /**
     * Gives it a view of what the operator keeps outside the cluster, which is then compared as the cluster is. An
     * operator with a clean-up or with outside calls needs this, or {@link #withoutOutside}. The exploration sends it
     * made-up values, so point it at a service that you can throw away.
     *
     * @param view returns texts, numbers and booleans in maps and lists, such as the names of a database's roles. The
     *     order of a list does not count. It is also called before the resource exists, and once that has gone.
     */
    public EditExploration outside(Function<Kube, ?> view) {
        setting.outside = view;
        return this;
    }

    /** Says that the operator keeps nothing outside the cluster, although it has a clean-up or outside calls. */
    public EditExploration withoutOutside() {
        withoutOutside = true;
        return this;
    }

    /** Tries at most this many edits, instead of 20. Each is also undone. */
    public EditExploration budget(int edits) {
        if (edits < 1) {
            throw new IllegalArgumentException("The budget must be at least 1, not " + edits);
        }
        budget = edits;
        return this;
    }

    /**
     * Chooses the edits and their order, instead of 1. The system property {@code reckon.testkit.seed} does the same.
     */
    public EditExploration seed(long seed) {
        this.seed = seed;
        return this;
    }

    /** As {@link FaultExploration#invariant}. */
    public EditExploration invariant(String name, Consumer<Kube> check) {
        setting.invariants.add(Setting.named(name, check));
        return this;
    }

    /** As {@link FaultExploration#always}. */
    public EditExploration always(String name, Consumer<Kube> check) {
        setting.always.add(Setting.named(name, check));
        return this;
    }

    /** As {@link FaultExploration#properties}. */
    public EditExploration properties(String... properties) {
        setting.properties.addAll(List.of(properties));
        return this;
    }

    /** As {@link ReckonTest#crds()}. */
    public EditExploration crds(String... locations) {
        setting.crds.addAll(List.of(locations));
        return this;
    }

    /** As {@link FaultExploration#ignoring}. */
    public EditExploration ignoring(String... paths) {
        setting.ignored.addAll(List.of(paths));
        return this;
    }

    /** As {@link WorkloadSimulator#run}. */
    public EditExploration running(String image, Path program) {
        setting.programs.put(image, program);
        return this;
    }

    /** As {@link FaultExploration#parallelism}. */
    public EditExploration parallelism(int runs) {
        setting.parallelism(runs);
        return this;
    }

    /**
     * How long the operator must be silent before a state that is not ready, or is wrong, counts as final, instead of
     * 1.5 s. A generation that it has not answered at all gets six times as long.
     */
    public EditExploration patience(Duration patience) {
        this.patience = patience;
        return this;
    }

    /** How long each wait may take, instead of 30 s. */
    public EditExploration timeout(Duration timeout) {
        setting.timeout = timeout;
        return this;
    }

    /**
     * Explores, up to the first check that fails.
     *
     * @throws AssertionError that names the check, and gives the fewest steps that lead there and the seed
     */
    public Result run() {
        return setting.explore(() -> {
            requireOutside();
            References references = new References(setting, example, patience);
            List<Edit> edits = new ArrayList<>();
            Snapshot original = survey(edits);
            references.put(original);
            if (references.get(original.content(), 1).isEmpty()) {
                throw new AssertionError(
                        "The example became ready once, and not a second time. Let each run have its own part of what is outside the cluster, with the property reckon.testkit.namespace. "
                                + ifSlow());
            }
            Walk.Plan plan = new Walk.Plan(setting, example, patience, references, original, mayGo);

            boolean namespaced = original.resource().has("metadata.namespace");
            List<List<Step>> episodes =
                    Episodes.of(edits, version, original, leftOut, namespaced && setting.parallelism == 1, seed);
            try {
                setting.inParallel(
                        IntStream.range(0, setting.parallelism).boxed().toList(), part -> walk(plan, episodes, part));
                if (namespaced
                        && !leftOut.contains(Step.Sort.DELETE_NAMESPACE.id())
                        && ControlPlane.forExploration().canStartControllerManager()) {
                    new Walk(plan).run(List.of(List.of(Step.of(Step.Sort.DELETE_NAMESPACE))));
                }
            } catch (Finding finding) {
                Finding shortest = new Shrinker(steps -> attempt(plan, steps)).shrink(finding);
                // Once more by themselves, so that the report has no writes of later steps.
                throw failure(attempt(plan, shortest.steps)
                        .filter(again -> again.check == shortest.check)
                        .orElse(shortest));
            }
            return new Result(
                    edits.stream().map(edit -> edit.patch().toString()).toList(),
                    episodes.stream().mapToInt(List::size).sum());
        });
    }

    /** It comes before the first pass, so that nothing is made outside which the test cannot see. */
    private void requireOutside() {
        for (OperatorSpec operator : setting.operators) {
            if (setting.outside == null
                    && !withoutOutside
                    && (operator.cleansUp() || UsedCalls.of(operator).actsOutside())) {
                throw new IllegalStateException(
                        operator.type().getSimpleName()
                                + " has a clean-up or calls something outside the cluster, and the exploration would send it made-up values. Point it at a service that you can throw away, and give a view of that with outside(kube -> ...). If it keeps nothing outside, say withoutOutside().");
            }
        }
    }

    /** Returns an edit that gives the example's Pods another image, if it has several. */
    private static @Nullable Edit newVersion(List<Edit> edits, Snapshot original, Subject subject) {
        List<Json> pods = original.pods();
        return edits.stream()
                .filter(edit ->
                        pods.size() > 1 && edit.replacesPartOf(pods.get(0).text("spec.containers[0].image")))
                .filter(edit -> !edit.patch().toString().matches(".*:(null|\"\")}.*")
                        && subject.tryOut(edit.patch()).isPresent())
                .findFirst()
                .orElse(null);
    }

    private String ifSlow() {
        return "A silence of " + Await.text(patience)
                + " counted as the operator's last word. If it only needs longer, raise patience(duration), or timeout(duration) for a pass that is still running.";
    }

    /** Creates the example, and finds out by dry runs which edits of it the server takes. */
    private Snapshot survey(List<Edit> accepted) {
        try (Subject subject = new Subject(setting, example, patience)) {
            try {
                subject.create(Example.contentOf(example.resource()));
                Snapshot original = Walk.checked(subject, () -> subject.settle(subject.path(), Snapshot::isAnswered));
                if (!original.isReady()
                        || subject.stage.footprint.operatorWrites().isEmpty()) {
                    throw new AssertionError(
                            "The example must become ready. Check that its operator is among the components, and put what it needs before it. "
                                    + (subject.ranOutOfPatience() ? ifSlow() : "") + "\n" + subject.stage.report());
                }
                Set<String> fields = new HashSet<>(leftOut);
                Stream.of(Step.Sort.values()).map(Step.Sort::id).forEach(fields::remove);
                Set<Json> seen = new HashSet<>(Set.of(original.content()));
                List<Edit> all = new EditGenerator(Example.contentOf(original.resource()), values, fields)
                        .generate(example.schema(subject.stage.kube()), seed);
                version = setting.programs.isEmpty() ? newVersion(all, original, subject) : null;
                all.stream()
                        .filter(edit -> subject.tryOut(edit.patch())
                                .map(Json::new)
                                .filter(seen::add)
                                .isPresent())
                        .limit(budget)
                        .forEach(accepted::add);
                if (accepted.isEmpty()) {
                    throw new AssertionError(
                            "The server takes no edit of the example. Give a field some with values(field, ...).");
                }
                return original;
            } catch (Finding finding) {
                finding.report = subject.stage.report();
                throw failure(finding);
            }
        }
    }

    private int walk(Walk.Plan plan, List<List<Step>> episodes, int part) {
        List<List<Step>> own = IntStream.range(0, episodes.size())
                .filter(i -> i % setting.parallelism == part)
                .mapToObj(episodes::get)
                .toList();
        int done = 0;
        while (done < own.size()) {
            done += new Walk(plan).run(own.subList(done, own.size()));
        }
        return done;
    }

    private static Optional<Finding> attempt(Walk.Plan plan, List<Step> steps) {
        try {
            new Walk(plan).run(List.of(steps));
            return Optional.empty();
        } catch (Finding finding) {
            return Optional.of(finding);
        }
    }

    private AssertionError failure(Finding finding) {
        String resource = example.resource().text("kind").toLowerCase(Locale.ROOT);
        StringBuilder text = new StringBuilder(finding.getMessage() + (finding.impatient ? "\n" + ifSlow() : "")
                + "\n\nTo see it, save this as example.yaml:\n" + example.yaml().indent(2));
        text.append("and run these, letting the operator finish each time:\n  kubectl create -f example.yaml\n");
        for (int i = 0; i < finding.steps.size(); i++) {
            text.append(("# Step " + (i + 1) + "\n" + finding.steps.get(i).script(resource, example.name())).indent(2));
        }
        return new AssertionError(text + "\n" + finding.report + "\nReplay it with -D" + SEED_PROPERTY + "=" + seed);
    }

    /**
     * What an exploration covered.
     *
     * @param edits each as a merge patch of the example
     * @param steps how many steps it took in all
     */
    public record Result(List<String> edits, int steps) {
        /** Copies the list. */
        public Result {
            edits = List.copyOf(edits);
        }
    }
}
