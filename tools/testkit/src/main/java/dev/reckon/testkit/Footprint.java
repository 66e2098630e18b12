package dev.reckon.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A new namespace, and every object that a test and its operator have written, in it or anywhere else. */
final class Footprint {
    private final Kube admin;
    private final Kube kube;
    private final Set<String> uids = ConcurrentHashMap.newKeySet();
    private final Queue<Request> byTest = new ConcurrentLinkedQueue<>();
    private final Queue<Request> byOperator = new ConcurrentLinkedQueue<>();

    Footprint(Kube admin) {
        this.admin = admin.newNamespace();
        kube = this.admin.recording(write -> {
            if (write.isCommitted()) {
                byTest.add(write);
                uids.add(write.reply().uid());
            }
        });
    }

    /** The test's client. */
    Kube kube() {
        return kube;
    }

    WorkloadSimulator simulator() {
        return new WorkloadSimulator(admin);
    }

    void operatorWrote(Request write) {
        byOperator.add(write);
        uids.add(write.reply().uid());
    }

    List<Request> operatorWrites() {
        return List.copyOf(byOperator);
    }

    /** Those that still exist, as they are now. */
    List<Json> objects() {
        return List.copyOf(byPath().values());
    }

    /** Backs up what was created, loses it, and restores it with the children first. */
    void backUpAndRestore() {
        Map<String, Json> objects = new LinkedHashMap<>();
        Stream.concat(created(byOperator).stream(), created(byTest).stream())
                .forEach(path -> admin.rest().find(path).ifPresent(object -> objects.put(path, object)));
        Backup backup = new Backup(objects);
        backup.paths().forEach(this::force);
        backup.restore(admin);
        objects().forEach(object -> uids.add(object.uid()));
    }

    /** Sees to it that the objects whose owners are all gone go too. */
    void collectGarbage(boolean byController) {
        Await.until(
                "the garbage collector",
                Await.DEFAULT_TIMEOUT,
                () -> {
                    List<String> garbage = garbage();
                    if (!byController) {
                        garbage.forEach(this::force);
                    }
                    return garbage.isEmpty();
                },
                () -> "It has not deleted " + garbage());
    }

    /** Deletes all that was created in a further namespace, and the namespace. */
    void removeNamespace(String namespace) {
        Stream.concat(created(byTest).stream(), created(byOperator).stream())
                .filter(path -> path.contains("/namespaces/" + namespace + "/"))
                .forEach(this::force);
        force("/api/v1/namespaces/" + namespace);
    }

    /** Returns the values of all Secrets that were ever written, but for those too short to tell from other text. */
    Set<String> secretValues() {
        return Stream.concat(byTest.stream(), byOperator.stream())
                .filter(write -> write.resource().equals("secrets"))
                .flatMap(write -> write.reply().map("data").values().stream())
                .map(value -> new String(Base64.getDecoder().decode(value), UTF_8))
                .filter(value -> value.length() >= 8)
                .collect(Collectors.toSet());
    }

    /** Deletes some of what the operator has created. */
    void removeMade(Predicate<Json> unwanted) {
        created(byOperator).stream()
                .filter(path -> admin.rest().find(path).filter(unwanted).isPresent())
                .forEach(this::force);
    }

    /** Those that still exist, by their paths. */
    Map<String, Json> byPath() {
        Map<String, Json> objects = new LinkedHashMap<>();
        Stream.concat(byTest.stream(), byOperator.stream())
                .map(Request::objectPath)
                .distinct()
                .forEach(path -> admin.rest().find(path).ifPresent(object -> objects.put(path, object)));
        return objects;
    }

    /** The paths of those that the operator has created. */
    Set<String> madeByOperator() {
        return Set.copyOf(created(byOperator));
    }

    /** The UIDs of all objects that were ever written. */
    Set<String> uids() {
        return new HashSet<>(uids);
    }

    /** Annotates what the test created, as a bystander might, which gives an operator a reason for another pass. */
    void nudge() {
        Json patch = Json.of(Map.of("metadata", Map.of("annotations", Map.of(State.NUDGE, "true"))));
        created(byTest).forEach(path -> ifPresent("PATCH", path + "?fieldManager=bystander", patch.toJson()));
    }

    String report(List<Request> writes) {
        String awaited;
        try {
            awaited = objects().stream()
                    .flatMap(
                            object -> awaited(object)
                                    .map(what -> "\n  " + object.text("kind") + " " + object.name() + ": " + what)
                                    .stream())
                    .collect(Collectors.joining());
            // A built-in kind has no Ready condition, so its failures show only here.
            awaited += admin.list("events").stream()
                    .filter(event -> event.text("type").equals("Warning"))
                    .map(event -> "\n  " + event.text("involvedObject.kind") + " " + event.text("involvedObject.name")
                            + " had a warning: " + event.text("message"))
                    .collect(Collectors.joining());
        } catch (KubeException | UncheckedIOException e) {
            awaited = " unknown, as " + e.getMessage();
        }
        return "The operator's writes:" + FaultProxy.describe(writes) + "\nStill awaited:"
                + (awaited.isEmpty() ? " nothing" : awaited)
                + (writes.stream().anyMatch(write -> write.status() == 403) ? "\n" + OperatorAccount.HINT : "");
    }

    /** Deletes what was created, and nothing that was there before. */
    void remove(Runnable letTheOperatorReact) {
        List<String> ofTest = new ArrayList<>(created(byTest));
        List<String> namespaces = ofTest.stream().filter(Footprint::isNamespace).toList();
        ofTest.removeAll(namespaces);
        ofTest.forEach(path -> ifPresent("DELETE", path, "{gracePeriodSeconds: 0}"));
        letTheOperatorReact.run();
        Stream.of(ofTest, created(byOperator), namespaces, List.of("/api/v1/namespaces/" + admin.namespace()))
                .flatMap(List::stream)
                .forEach(this::force);
        letTheOperatorReact.run();
    }

    private List<String> garbage() {
        Map<String, Json> living = byPath();
        Set<String> gone = uids();
        living.values().forEach(object -> gone.remove(object.uid()));
        living.values()
                .removeIf(object -> object.has("metadata.deletionTimestamp")
                        || !object.has("metadata.ownerReferences")
                        || !object.list("metadata.ownerReferences").stream()
                                .allMatch(owner -> gone.contains(owner.text("uid"))));
        return List.copyOf(living.keySet());
    }

    private void force(String path) {
        if (ifPresent("DELETE", path, "{gracePeriodSeconds: 0}")) {
            ifPresent("PATCH", path, "{metadata: {finalizers: null}}");
            if (isNamespace(path)) {
                admin.rest().find(path).ifPresent(namespace -> {
                    namespace.tree().getAsJsonObject().remove("spec");
                    ifPresent("PUT", path + "/finalize", namespace.toJson());
                });
            }
        }
    }

    private boolean ifPresent(String method, String path, String body) {
        try {
            admin.request(method, path, body);
            return true;
        } catch (KubeException e) {
            if (e.status() != 404 && e.status() != 409) {
                throw e;
            }
            return false;
        }
    }

    private static boolean isNamespace(String path) {
        return path.matches("/api/v1/namespaces/[^/]+");
    }

    /** CRDs stay, as the operator goes on watching them. */
    private static List<String> created(Queue<Request> writes) {
        return writes.stream()
                .filter(write -> write.isCreation() && !write.resource().equals("customresourcedefinitions"))
                .map(Request::objectPath)
                .distinct()
                .toList();
    }

    private static Optional<String> awaited(Json object) {
        Json ready = object.condition("Ready");
        if (object.has("metadata.deletionTimestamp")) {
            return Optional.of("terminating, held by " + object.at("metadata.finalizers"));
        }
        if (ReadyStatus.isDue(object)) {
            return Optional.of("not ready; nothing runs here, so only a WorkloadSimulator can make it so");
        }
        if (ready.exists() && !object.isReady()) {
            return Optional.of(
                    ready.text("status").equals("True")
                            ? "generation " + object.number("metadata.generation") + " is not reconciled yet"
                            : "Ready=" + ready.text("status") + ", " + ready.text("message"));
        }
        boolean custom = object.text("apiVersion").matches(".*\\..*(?<!\\.k8s\\.io)/.*");
        return custom && !object.has("status") ? Optional.of("no status yet") : Optional.empty();
    }
}
