package dev.reckon.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Child;
import dev.reckon.Pass;
import dev.reckon.internal.model.Versions;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.KubeException;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Secret;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random reconcilers that catch, return early, gate and rename, under random edits and restarts. Give
 * {@code -Dcareless.seeds=N} for more of them.
 */
class CarelessReconcilersIT extends OnACluster {
    private static final int CHILDREN = 5;
    private static final int MOVES = 25;

    /** One line of a reconciler, which declares a ConfigMap that names what it uses. */
    private record Line(
            int number,
            List<Integer> after,
            boolean versioned,
            boolean optional,
            boolean needsInput,
            boolean gates,
            boolean supplied) {
        String name(int version) {
            return "c" + number + (versioned ? "-" + version : "");
        }
    }

    private final List<String> violations = new CopyOnWriteArrayList<>();
    private final Set<String> mayGo = ConcurrentHashMap.newKeySet();
    private int version;
    private boolean extras = true;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("careless.seeds", 6));
    }

    private static List<Line> program(Random random) {
        return IntStream.range(0, CHILDREN)
                .mapToObj(i -> new Line(
                        i,
                        IntStream.range(0, i)
                                .filter(earlier -> random.nextInt(3) == 0)
                                .boxed()
                                .toList(),
                        random.nextBoolean(),
                        random.nextInt(4) == 0,
                        random.nextInt(3) == 0,
                        random.nextInt(3) == 0,
                        random.nextInt(4) == 0))
                .toList();
    }

    private static void reconcile(List<Line> program, Widget widget, Pass pass) {
        if (isAnnotated(widget, "paused")) {
            return;
        }
        Map<Integer, Child<V1ConfigMap>> declared = new HashMap<>();
        try {
            for (Line line : program) {
                if (line.optional() && widget.spec().text().equals("false")) {
                    continue;
                }
                if (line.needsInput()) {
                    pass.require(V1Secret.class, "input");
                }
                List<Child<V1ConfigMap>> needs = line.after().stream()
                        .map(declared::get)
                        .filter(Objects::nonNull)
                        .toList();
                String uses = needs.stream().map(Child::name).collect(Collectors.joining(" ", "[", "]"));
                String name = line.name(widget.spec().count());
                V1ConfigMap wanted = new V1ConfigMap().putDataItem("wanted", uses);
                Child<V1ConfigMap> child = (line.supplied()
                                ? pass.after(needs).apply(V1ConfigMap.class, name, () -> wanted)
                                : pass.after(needs).apply(name, wanted))
                        .readyWhen(
                                "its roll-out",
                                map -> map.getData()
                                                .get("wanted")
                                                .equals(map.getData().get("running"))
                                        && !map.getData().containsKey("down"));
                declared.put(line.number(), child);
                if (line.gates() && !child.isReady()) {
                    return;
                }
            }
        } catch (RuntimeException e) {
            widget.status(new Widget.Status("something went wrong", 0));
        }
        pass.prune();
    }

    private Set<String> wanted(List<Line> program) {
        return program.stream()
                .filter(line -> extras || !line.optional())
                .map(line -> line.name(version))
                .collect(Collectors.toSet());
    }

    private void checkDeletion(String name) {
        if (!mayGo.contains(name)) {
            violations.add(name + " was deleted, and the spec has always asked for it");
        }
        for (Json other : kube.list("configmaps")) {
            if (List.of((other.text("data.wanted") + other.text("data.running")).split("[\\[\\] ]"))
                    .contains(name)) {
                violations.add(name + " was deleted while " + other.name() + " used it");
            }
        }
    }

    /** Plays a child's controller. Like a real one, it runs what the version that it saw asks for. */
    private void report(Json child, boolean healthy) {
        String data = healthy ? "{running: '" + child.text("data.wanted") + "', down: null}" : "{down: 'yes'}";
        try {
            kube.patch(
                    "configmaps",
                    child.name(),
                    "{metadata: {resourceVersion: '" + child.resourceVersion() + "'}, data: " + data + "}");
        } catch (KubeException e) {
            assertThat(e.status()).isIn(404, 409);
        }
    }

    private void input(boolean present) {
        if (present) {
            kube.apply("{apiVersion: v1, kind: Secret, metadata: {name: input}}");
        } else if (kube.find("secrets", "input").isPresent()) {
            kube.delete("secrets", "input");
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void nothingInUseIsDeletedAndAllThatIsUndeclaredGoesInTheEnd(long seed) {
        Random random = new Random(seed * 7919 + 13);
        List<Line> program = program(random);
        proxy.always(request -> request.is("delete", "configmaps")).before(request -> checkDeletion(request.name()));
        input(true);
        App app = runAsWritten((widget, pass) -> reconcile(program, widget, pass));
        widget("a", "{count: 0, text: 'true'}");
        converge(program);
        for (int move = 0; move < MOVES; move++) {
            List<Json> children = kube.list("configmaps");
            switch (random.nextInt(10)) {
                case 0, 1 -> {
                    Set<String> before = wanted(program);
                    version += random.nextInt(2);
                    extras = random.nextBoolean();
                    before.removeAll(wanted(program));
                    mayGo.addAll(before);
                    edit("a", "{count: " + version + ", text: '" + extras + "'}");
                    awaitPass(app);
                }
                case 2 -> annotate("a", "paused", random.nextInt(3) == 0 ? "'yes'" : "null");
                case 3 -> input(random.nextInt(3) > 0);
                case 4 -> {
                    awaitPass(app);
                    app.close();
                    app = start(script);
                }
                case 5 ->
                    proxy.once(request -> request.is("patch", "configmaps")).fail(500);
                default ->
                    children.stream()
                            .filter(child -> random.nextBoolean())
                            .forEach(child -> report(child, random.nextInt(5) > 0));
            }
        }
        annotate("a", "paused", "null");
        input(true);

        converge(program);
        assertThat(violations).as("seed %d, %s", seed, program).isEmpty();
    }

    /** Waits until a pass has run to its end on the primary as it is now. */
    private void awaitPass(App app) {
        String current = kube.get("widgets", "a").resourceVersion();
        app.awaitEntry(
                "a",
                view -> view.observedResourceVersion() != null
                        && !Versions.isNewer(current, view.observedResourceVersion()));
        app.nudge("a");
    }

    private void converge(List<Line> program) {
        eventually(() -> {
            kube.list("configmaps").forEach(child -> report(child, true));
            assertThat(names("configmaps")).containsExactlyInAnyOrderElementsOf(wanted(program));
            assertThat(kube.get("widgets", "a").isReady()).isTrue();
        });
    }
}
