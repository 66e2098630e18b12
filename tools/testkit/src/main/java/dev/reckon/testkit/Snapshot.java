package dev.reckon.testkit;

import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.model.KindId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The cluster once it has settled.
 *
 * @param objects by their identities. Of several with a generated name, one stands for all.
 * @param made the identities of those that the operator created
 * @param rewritten the identities of those that it has applied again since
 */
record Snapshot(Json resource, State state, Map<String, Json> objects, Set<String> made, Set<String> rewritten) {

    static Snapshot of(Footprint footprint, String resourcePath, Json outside) {
        Map<String, Json> byPath = footprint.byPath();
        State state =
                new State(footprint.kube().namespace(), List.copyOf(byPath.values()), List.of(), footprint.uids());
        if (outside.exists()) {
            state.addOutside(outside, "", footprint.secretValues());
        }
        Set<String> created = footprint.madeByOperator();
        Set<String> applied = footprint.operatorWrites().stream()
                .filter(write -> write.isApply() && !write.isCreation())
                .map(Request::objectPath)
                .collect(Collectors.toSet());
        Snapshot snapshot = new Snapshot(
                byPath.getOrDefault(resourcePath, Json.MISSING),
                state,
                new TreeMap<>(),
                new TreeSet<>(),
                new HashSet<>());
        byPath.forEach((path, object) -> {
            String identity = state.identity(object);
            snapshot.objects.put(identity, object);
            if (created.contains(path)) {
                snapshot.made.add(identity);
            }
            if (applied.contains(path)) {
                snapshot.rewritten.add(identity);
            }
        });
        return snapshot;
    }

    /** Returns one of Reckon's annotations on an object, or an empty string. */
    static String mark(Json object, String name) {
        return object.text("metadata.annotations['reckon.dev/" + name + "']");
    }

    /** Returns whether a reconciler declares an object, as opposed to having created it once. */
    static boolean isDeclared(Json object) {
        return !mark(object, "digest").isEmpty() || !mark(object, "prune").isEmpty();
    }

    static boolean holdsData(Json object) {
        return Stake.holdsData(kindOf(object));
    }

    static KindId kindOf(Json object) {
        return KindId.parse(object.text("apiVersion"), object.text("kind"));
    }

    /** Returns whether Kubernetes has yet to do something that the operator may be waiting for. */
    boolean awaitsTheCluster() {
        return objects.values().stream().anyMatch(object -> ReadyStatus.isDue(object) || isBeingEmptied(object));
    }

    /** The namespace controller begins after five seconds, and reports in conditions what it could not delete. */
    static boolean isBeingEmptied(Json object) {
        return object.text("kind").equals("Namespace")
                && object.has("metadata.deletionTimestamp")
                && !object.condition("NamespaceFinalizersRemaining")
                        .text("status")
                        .equals("True");
    }

    /** Returns the Pods that the operator has made, and that are not going. */
    List<Json> pods() {
        return made.stream()
                .map(this::get)
                .filter(object -> object.text("kind").equals("Pod")
                        && !object.has("metadata.generateName")
                        && !object.has("metadata.deletionTimestamp"))
                .toList();
    }

    Json get(String identity) {
        return objects.getOrDefault(identity, Json.MISSING);
    }

    /** A resource whose operator keeps no such condition is never known to be anything else. */
    boolean isReady() {
        return resource.isReady()
                || (resource.exists() && !resource.condition("Ready").exists());
    }

    Json content() {
        return resource.exists() ? new Json(Example.contentOf(resource)) : resource;
    }

    /** Returns the reason of its condition, if that is about its present spec. */
    String reason() {
        Json ready = resource.condition("Ready");
        return ready.number("observedGeneration") == resource.number("metadata.generation") ? ready.text("reason") : "";
    }

    /** Returns whether the operator has said its last word on the present spec. */
    boolean isAnswered() {
        return resource.isReady() || reason().matches("TerminalError|ChildRefused");
    }

    boolean isBehind() {
        return resource.exists()
                && resource.condition("Ready").number("observedGeneration") < resource.number("metadata.generation");
    }

    String describeReadiness() {
        return isReady()
                ? "it is ready"
                : "it is not ready: " + resource.condition("Ready").text("message");
    }
}
