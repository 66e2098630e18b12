package dev.reckon.testkit;

import java.io.UncheckedIOException;
import java.util.ArrayList;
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

    /** Deletes what the garbage collector would: the objects whose owners are all gone. */
    void collectGarbage() {
        Map<String, Json> living = byPath();
        for (int before = 0; living.size() != before; ) {
            before = living.size();
            Set<String> gone = uids();
            living.values().forEach(object -> gone.remove(object.uid()));
            for (Map.Entry<String, Json> each : List.copyOf(living.entrySet())) {
                List<Json> owners = each.getValue().list("metadata.ownerReferences");
                if (!owners.isEmpty() && owners.stream().allMatch(owner -> gone.contains(owner.text("uid")))) {
                    force(each.getKey());
                    living.remove(each.getKey());
                }
            }
        }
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
                + (awaited.isEmpty() ? " nothing" : awaited);
    }

    /** Deletes what was created, since no controller manager does, and nothing that was there before. */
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
