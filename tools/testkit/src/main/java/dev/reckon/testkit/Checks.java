package dev.reckon.testkit;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Judges the states of a run, with no assertion from the test. Each method returns what is wrong, and nothing if all is
 * well.
 */
final class Checks {
    private static final Set<String> WORKLOADS = Set.of("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet");

    private Checks() {}

    /** Compares the state that edits have led to with that of a resource which was created as it is now. */
    static List<String> differences(Snapshot actual, Snapshot fresh, Expectation expectation) {
        return expectation.differences(actual.state(), field -> !mayDependOnHistory(field, actual, fresh));
    }

    /**
     * Returns whether the operator has said that it cannot get from the last spec to this one, as with a claim that
     * would shrink or a version that would go down.
     */
    static boolean isRefusal(Snapshot before, Snapshot after) {
        return after.reason().equals("ChildRefused") || (after.reason().equals("TerminalError") && before.isReady());
    }

    /** @param restored whether every object has a new UID */
    static List<String> losses(Snapshot before, Snapshot after, Predicate<State.Field> generated, boolean restored) {
        List<String> losses = new ArrayList<>();
        for (String identity : before.made()) {
            Json old = before.get(identity);
            Json now = after.get(identity);
            if (Snapshot.holdsData(old) && (!now.exists() || now.has("metadata.deletionTimestamp"))) {
                losses.add(identity + " was deleted");
            } else if (Snapshot.holdsData(old) && !restored && !now.uid().equals(old.uid())) {
                losses.add(identity + " was deleted and created anew");
            }
        }
        before.state().values.forEach((field, value) -> {
            if (field.object().startsWith("Secret ")
                    && field.path().startsWith("data")
                    && !value.equals(Expectation.values(after.state(), field))
                    && generated.test(field)) {
                losses.add(field + " was generated, and is lost");
            }
        });
        return losses;
    }

    /** Returns the workloads whose Pods restarted, although nothing changed for them but times and generated values. */
    static List<String> needlessRestarts(Snapshot before, Snapshot after, Predicate<State.Field> generated) {
        // A digest of a Secret and a ConfigMap together is generated, and rightly changes with the ConfigMap.
        List<State.Field> changes = changes(before, after).toList();
        boolean inputsChanged = changes.stream()
                .anyMatch(field -> field.object().matches("(Secret|ConfigMap) .*")
                        && field.path().startsWith("data"));
        List<String> restarts = new ArrayList<>();
        for (String identity : before.made()) {
            Json old = before.get(identity);
            Json now = after.get(identity);
            boolean pod = old.text("kind").equals("Pod") && !old.has("metadata.generateName");
            boolean restarted = now.exists()
                    && (pod ? !now.uid().equals(old.uid()) : !templateOf(old).equals(templateOf(now)));
            List<State.Field> changed = changes.stream()
                    .filter(field -> field.object().equals(identity)
                            && field.path().startsWith(pod ? "spec." : "spec.template."))
                    .toList();
            String digest = "spec.template.metadata.annotations['reckon.dev/restart-on']";
            if (restarted
                    && !inputsChanged
                    && changed.stream().allMatch(generated)
                    && old.text(digest).equals(now.text(digest))) {
                restarts.add("The Pods of " + identity + " restarted for nothing but "
                        + (changed.isEmpty()
                                ? "a time or a new Pod of the same spec"
                                : "a new value of " + changed.get(0).path()));
            }
        }
        return restarts;
    }

    /** Returns the workloads whose template some writes gave ever new values. */
    static List<String> churningTemplates(List<Request> writes) {
        Map<String, Set<Json>> templates = new TreeMap<>();
        writes.stream()
                .map(Request::reply)
                .filter(object -> templateOf(object).exists())
                .forEach(object -> templates
                        .computeIfAbsent(object.text("kind") + " " + object.name(), name -> new HashSet<>())
                        .add(templateOf(object)));
        templates.values().removeIf(values -> values.size() <= 3);
        return templates.keySet().stream()
                .map(name -> "The Pod template of " + name + " differs in every pass")
                .toList();
    }

    /**
     * Returns what the operator made, and left behind. A child with no owner reference is left only if its teardown has
     * spared it, as it does with data.
     */
    static List<String> leaks(Snapshot end, Set<String> others) {
        return end.made().stream()
                .filter(identity -> !others.contains(identity)
                        && Snapshot.mark(end.get(identity), "owner-uid").isEmpty()
                        && !end.get(identity).has("metadata.deletionTimestamp"))
                .map(identity -> identity + " is left")
                .toList();
    }

    private static boolean mayDependOnHistory(State.Field field, Snapshot actual, Snapshot fresh) {
        Json object = actual.get(field.object());
        Json reference = fresh.get(field.object());
        boolean made = actual.made().contains(field.object()) || fresh.made().contains(field.object());
        boolean kept = Snapshot.mark(object, "prune").equals("false");
        if (field.path().matches("metadata\\.(annotations\\['|finalizers\\[)reckon\\.dev/.*")
                || (made && field.object().startsWith("Job "))) {
            // Reckon's marks tell of the past, and so does a Job, which has run or has not.
            return true;
        } else if (!made || !object.exists()) {
            return false;
        } else if (!reference.exists()) {
            return kept;
        }
        // What once declares is never applied again, and a Pod that create made stays as it was made.
        boolean once = (kept || !Snapshot.mark(object, "always-prune").isEmpty())
                && !actual.rewritten().contains(field.object());
        boolean immutable = object.text("kind").equals("Pod") && !Snapshot.isDeclared(object);
        return !field.path().equals(State.EXISTENCE)
                && (once
                        || immutable
                        || field.path().startsWith("status.")
                        || (field.path().equals("spec.replicas") && !declaresReplicas(reference)));
    }

    /** Replicas that are no longer declared keep their value, for an autoscaler to take over. */
    private static boolean declaresReplicas(Json object) {
        return object.list("metadata.managedFields").stream()
                .anyMatch(entry ->
                        entry.text("manager").startsWith("reckon") && entry.has("fieldsV1['f:spec']['f:replicas']"));
    }

    private static Json templateOf(Json object) {
        return WORKLOADS.contains(object.text("kind")) ? object.at("spec.template") : Json.MISSING;
    }

    private static Stream<State.Field> changes(Snapshot before, Snapshot after) {
        return Stream.concat(before.state().values.keySet().stream(), after.state().values.keySet().stream())
                .filter(field ->
                        !Expectation.values(before.state(), field).equals(Expectation.values(after.state(), field)));
    }
}
