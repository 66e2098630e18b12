package dev.reckon.testkit;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** The example in one run: what can be done to it, and the wait until the operator has answered. */
final class Subject implements AutoCloseable {
    final Stage stage;
    private final Setting setting;
    private final Example example;
    private final Duration patience;
    private final Kube kube;
    private final String path;

    Subject(Setting setting, Example example, Duration patience) {
        this.setting = setting;
        this.example = example;
        this.patience = patience;
        this.stage = new Stage(setting);
        this.kube = stage.kube();
        this.path = example.type(kube).path(kube.namespace()) + "/" + Rest.escape(example.name());
    }

    void create(JsonObject content) {
        stage.begin();
        example.inputs().forEach(input -> kube.create(input.toJson()));
        kube.create(example.with(content).toJson());
    }

    /** Returns the content that a patch would leave, or nothing if the schema or a webhook refuses it. */
    Optional<JsonObject> tryOut(JsonObject patch) {
        return send(patch, "&dryRun=All").map(Example::contentOf);
    }

    void take(Step step, Snapshot before) {
        Runnable edits = () -> step.patches().forEach(patch -> send(patch, ""));
        Json child = before.get(step.child());
        switch (step.sort()) {
            case EDIT, RUSH -> edits.run();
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
            case COPY -> kube.create(copyOf(before.resource()));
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

    String copyPath() {
        return path + "-copy";
    }

    /**
     * Waits until the operator is silent and a resource is as wanted, or else has been silent for so long that it never
     * will be.
     */
    Snapshot settle(String resourcePath, Predicate<Snapshot> wanted) {
        long start = System.nanoTime();
        while (true) {
            awaitSilence(setting.quiet);
            Snapshot now = Snapshot.of(stage.footprint, resourcePath);
            boolean busy = now.objects().values().stream().anyMatch(ReadyStatus::isDue)
                    || !stage.proxy().isSilentFor(setting.quiet);
            long waited = System.nanoTime() - start;
            // An operator that has said nothing of this generation may only be slow, as in a cold JVM.
            Duration enough = now.isBehind() ? patience.multipliedBy(6) : patience;
            if ((!busy
                            && (wanted.test(now)
                                    || (waited > enough.toNanos()
                                            && stage.proxy().isSilentFor(patience))))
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
        stage.close();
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

    private static String copyOf(Json resource) {
        JsonObject copy = resource.tree().getAsJsonObject().deepCopy();
        copy.remove("status");
        copy.getAsJsonObject("metadata").keySet().retainAll(Set.of("labels", "annotations"));
        copy.getAsJsonObject("metadata").addProperty("name", resource.name() + "-copy");
        return copy.toString();
    }
}
