package dev.reckon.testkit;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The example in one run: what can be done to it, and the wait until the operator has answered. */
final class Subject implements AutoCloseable {
    final Stage stage;
    private final Setting setting;
    private final Example example;
    private final Duration patience;
    private final Kube kube;
    private final String path;
    // The paths of the example and its copies.
    private final Set<String> resources = new HashSet<>();
    private @Nullable State atStart;
    private boolean outOfPatience;

    Subject(Setting setting, Example example, Duration patience) {
        this.setting = setting;
        this.example = example;
        this.patience = patience;
        this.stage = new Stage(setting);
        this.kube = stage.kube();
        this.path = example.type(kube).path(kube.namespace()) + "/" + Rest.escape(example.name());
    }

    void create(JsonObject content) {
        atStart = snapshot(path).state();
        stage.begin();
        example.inputs().forEach(input -> kube.create(input.toJson()));
        created(kube.create(example.with(content).toJson()));
    }

    /** Returns the content that a patch would leave, or nothing if the schema or a webhook refuses it. */
    Optional<JsonObject> tryOut(JsonObject patch) {
        return send(patch, "&dryRun=All").map(Example::contentOf);
    }

    void take(Step step, Snapshot before) {
        Runnable edits = () -> step.patches().forEach(patch -> send(patch, ""));
        Json child = before.get(step.child());
        stage.simulator().crashNewPods(step.sort() == Step.Sort.BAD_VERSION);
        switch (step.sort()) {
            case EDIT, RUSH, BAD_VERSION -> edits.run();
            case RESTART -> whileDown(edits);
            case RESTORE -> whileDown(stage.footprint::backUpAndRestore);
            case PAUSE -> {
                kube.request("PATCH", path, "{metadata: {annotations: {reckon.dev/paused: 'true'}}}");
                edits.run();
                awaitSilence(setting.quiet);
                kube.request("PATCH", path, "{metadata: {annotations: {reckon.dev/paused: null}}}");
            }
            case DELETE_CHILD, EDIT_CHILD -> {
                // A shorter run may not have that child.
                if (child.exists()) {
                    boolean deletes = step.sort() == Step.Sort.DELETE_CHILD;
                    kube.request(
                            deletes ? "DELETE" : "PATCH",
                            pathOf(child) + "?fieldManager=kubectl-edit",
                            deletes ? "" : tampering(child).toJson());
                }
            }
            case REPLACE ->
                kube.request(
                        "PUT",
                        path + "?fieldManager=kubectl-replace",
                        lockedOn(
                                example.with(Example.contentOf(before.resource())),
                                kube.rest().get(path)));
            case COPY, COPY_ELSEWHERE -> throw new IllegalArgumentException("A copy takes several steps.");
            case DELETE_NAMESPACE -> whileDown(this::emptyNamespace);
            case DELETE -> kube.request("DELETE", path, "");
        }
    }

    /**
     * Returns a patch that someone might make by hand, or nothing if the child has no field that is sure to be
     * declared.
     */
    static Json tampering(Json child) {
        if (child.text("kind").equals("ConfigMap")
                && !child.text("immutable").equals("true")
                && !child.at("data").keys().isEmpty()) {
            return Json.of(
                    Map.of("data", Map.of(child.at("data").keys().iterator().next(), "edited by hand")));
        } else if (child.text("kind").matches("Deployment|StatefulSet|DaemonSet")) {
            JsonArray containers = child.at("spec.template.spec.containers")
                    .tree()
                    .getAsJsonArray()
                    .deepCopy();
            containers.get(0).getAsJsonObject().addProperty("image", "edited-by-hand");
            return Json.of(Map.of("spec", Map.of("template", Map.of("spec", Map.of("containers", containers)))));
        }
        return Json.MISSING;
    }

    String path() {
        return path;
    }

    /**
     * Creates a copy beside the resource, and returns its path.
     *
     * @param marked whether it gets the labels and annotations too
     */
    String copy(Json resource, boolean marked) {
        JsonObject copy = resource.tree().getAsJsonObject().deepCopy();
        copy.remove("status");
        copy.getAsJsonObject("metadata").keySet().retainAll(marked ? Set.of("labels", "annotations") : Set.of());
        copy.getAsJsonObject("metadata").addProperty("name", resource.name() + "-copy");
        return created(kube.create(copy.toString()));
    }

    /** Creates the example in another namespace too, and returns its path. */
    String createIn(Kube other, JsonObject content) {
        example.inputs().stream()
                .filter(input ->
                        kube.type(input.text("apiVersion"), input.text("kind")).namespaced())
                .forEach(input -> other.create(input.toJson()));
        return created(other.create(example.with(content).toJson()));
    }

    Snapshot snapshot(String resourcePath) {
        Function<Kube, ?> view = setting.outside;
        return Snapshot.of(stage.footprint, resourcePath, view == null ? Json.MISSING : Json.of(view.apply(kube)));
    }

    /** Returns what is outside the cluster, and was not when this run began. */
    List<String> madeOutside(Snapshot now) {
        return now.state().outsideBeyond(requireNonNull(atStart));
    }

    /** Returns whether the last wait ended before the operator had answered, because it was silent for long enough. */
    boolean ranOutOfPatience() {
        return outOfPatience;
    }

    /**
     * Waits until the operator is silent and a resource is as wanted, or else has been silent for so long that it never
     * will be.
     */
    Snapshot settle(String resourcePath, Predicate<Snapshot> wanted) {
        long start = System.nanoTime();
        while (true) {
            awaitSilence(setting.quiet);
            boolean working = stage.isOperatorAtWork();
            Snapshot now = snapshot(resourcePath);
            boolean busy = working
                    || now.awaitsTheCluster()
                    || kube.find("namespaces", kube.namespace())
                            .filter(Snapshot::isBeingEmptied)
                            .isPresent()
                    || stage.isOperatorAtWork()
                    || !stage.proxy().isSilentFor(setting.quiet);
            boolean done = wanted.test(now);
            outOfPatience = !done && (!now.isAnswered() || now.resource().has("metadata.deletionTimestamp"));
            long waited = System.nanoTime() - start;
            // An operator that has said nothing of this generation may only be slow, as in a cold JVM.
            Duration enough = now.isBehind() ? patience.multipliedBy(6) : patience;
            if ((!busy && (done || (waited > enough.toNanos() && stage.proxy().isSilentFor(patience))))
                    || waited > setting.timeout.toNanos()) {
                return now;
            }
        }
    }

    /** Returns what the engine has said of loops. It slows them down, so one can look like silence. */
    List<String> loops() {
        return kube.list("events").stream()
                .filter(event -> event.text("reason").equals("LoopDetected"))
                .map(event -> event.text("message"))
                .toList();
    }

    /** Returns the writes that the operator makes by itself during a longer wait. */
    List<String> lateWrites() {
        long start = System.nanoTime();
        Predicate<Request> late = request -> request.isWrite() && request.arrived() - start > 0;
        // One may be the end of some work. A second one, as long after it, is a habit.
        if (!Await.within(patience, () -> !stage.proxy().requests(late).isEmpty())) {
            return List.of();
        }
        awaitSilence(setting.quiet);
        int known = stage.proxy().requests(late).size();
        Await.within(patience, () -> stage.proxy().requests(late).size() > known);
        return stage.proxy().requests(late).stream()
                .skip(known)
                .map(write -> "It goes on with " + write)
                .toList();
    }

    @Override
    public void close() {
        try (stage) {
            // Only the operator can take away what it has made outside.
            if (setting.outside != null) {
                resources.forEach(each -> kube.rest().find(each).ifPresent(found -> kube.request("DELETE", each, "")));
                Await.within(
                        patience.multipliedBy(6),
                        () -> resources.stream()
                                .allMatch(each -> kube.rest().find(each).isEmpty()));
            }
        }
    }

    private void awaitSilence(Duration quiet) {
        long start = System.nanoTime();
        BooleanSupplier silent = () ->
                System.nanoTime() - start >= quiet.toNanos() && stage.proxy().isSilentFor(quiet);
        while (!Await.within(patience, silent)) {
            Finding.ifAny(Finding.Check.SILENCE, loops());
            if (System.nanoTime() - start > setting.timeout.toNanos()) {
                throw new Finding(
                        Finding.Check.SILENCE,
                        List.of("The operator is still at work after " + Await.text(setting.timeout) + "."));
            }
        }
    }

    private Optional<Json> send(JsonObject patch, String options) {
        try {
            return Optional.of(kube.request("PATCH", path + "?fieldManager=test" + options, patch.toString()));
        } catch (KubeException e) {
            if (e.status() == 400 || e.status() == 403 || e.status() == 422) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private void whileDown(Runnable action) {
        stage.stopOperator();
        action.run();
        stage.startOperator();
    }

    /** The controller takes the kinds in no fixed order, so an operator that ran meanwhile could win by luck. */
    private void emptyNamespace() {
        kube.delete("namespaces", kube.namespace());
        Await.until(
                "the namespace controller to delete what it can",
                setting.timeout,
                () -> kube.find("namespaces", kube.namespace())
                        .filter(Snapshot::isBeingEmptied)
                        .isEmpty(),
                () -> "");
    }

    private String created(Json resource) {
        resources.add(pathOf(resource));
        return pathOf(resource);
    }

    private String pathOf(Json object) {
        return kube.type(object.text("apiVersion"), object.text("kind")).path(object.text("metadata.namespace")) + "/"
                + Rest.escape(object.name());
    }

    private static String lockedOn(Json object, Json stored) {
        object.tree()
                .getAsJsonObject()
                .getAsJsonObject("metadata")
                .addProperty("resourceVersion", stored.resourceVersion());
        return object.toJson();
    }
}
