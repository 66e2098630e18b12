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
    static List<String> differences(Snapshot actual, Snapshot fresh, boolean prunes, Expectation expectation) {
        Set<String> kept = rightlyKept(actual, fresh, prunes);
        return expectation.differences(
                actual.state(),
                field -> !kept.contains(field.object())
                        && !tellsOf(kept, field, actual)
                        && !mayDependOnHistory(field, actual, fresh));
    }

    /** Returns the leftovers of kinds that Reckon does not know, of which the reconciler has said nothing. */
    static List<String> undecided(Snapshot actual, Snapshot fresh) {
        Set<String> kept = rightlyKept(actual, fresh, true);
        return leftovers(actual, fresh)
                .filter(identity -> !kept.contains(identity)
                        && !Snapshot.kindOf(actual.get(identity)).isBuiltIn()
                        && Snapshot.isDeclared(actual.get(identity))
                        && Snapshot.mark(actual.get(identity), "always-prune").isEmpty())
                .map(
                        identity -> identity
                                + " is no longer declared, and stays because it may hold data. Declare it with ChildOption.PRUNE to let it go, or with ChildOption.RETAIN to keep it")
                .toList();
    }

    /** Compares the Pods that were up with those that are, once a version that crashes has gone as far as it does. */
    static List<String> outage(Snapshot before, Snapshot after) {
        long were = before.pods().stream().filter(Json::isReady).count();
        long down = after.pods().stream().filter(pod -> !pod.isReady()).count();
        long lost = Math.min(
                down, were - after.pods().stream().filter(Json::isReady).count());
        return lost > Math.max(1, (were - 1) / 2)
                ? List.of(lost + " of " + were
                        + " Pods are down. Declare them with pass.roll, which stops at the first that fails")
                : List.of();
    }

    static List<String> changesOutside(Snapshot before, Snapshot after) {
        return Stream.concat(
                        before.state().outsideBeyond(after.state()).stream().map(each -> each + " no more"),
                        after.state().outsideBeyond(before.state()).stream().map(each -> each + " now"))
                .toList();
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
                    && !isRotated(before.get(field.object()), after.get(field.object()))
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

    /** A credential's password is replaced only when the reconciler asks, and then it works outside too. */
    private static boolean isRotated(Json before, Json after) {
        String version = Snapshot.mark(before, "credential");
        return !version.isEmpty() && !version.equals(Snapshot.mark(after, "credential"));
    }

    private static Stream<String> leftovers(Snapshot actual, Snapshot fresh) {
        return actual.made().stream().filter(identity -> !fresh.get(identity).exists());
    }

    /** Returns the leftovers that are data or are retained, and those that stay for their sake. */
    private static Set<String> rightlyKept(Snapshot actual, Snapshot fresh, boolean prunes) {
        List<String> leftovers = leftovers(actual, fresh).toList();
        Set<String> kept = new HashSet<>();
        for (int before = -1; kept.size() != before; ) {
            before = kept.size();
            for (String identity : leftovers) {
                Json object = actual.get(identity);
                if ((!prunes && Snapshot.isDeclared(object))
                        || Snapshot.mark(object, "prune").equals("false")
                        || object.text("spec.persistentVolumeClaimRetentionPolicy.whenDeleted")
                                .equals("Delete")
                        || kept.stream().anyMatch(other -> needs(actual.get(other), object))) {
                    kept.add(identity);
                }
            }
        }
        return kept;
    }

    private static boolean needs(Json user, Json other) {
        return user.text("kind").equals("Namespace")
                ? user.name().equals(other.text("metadata.namespace"))
                : Stream.of((Snapshot.mark(user, "after") + "," + Snapshot.mark(user, "was-after")).split(",", -1))
                        .anyMatch(need -> need.startsWith(other.text("kind")) && need.endsWith("/" + other.name()));
    }

    /**
     * Returns whether a field of the resource's status names something that is kept, or is of a condition that does.
     */
    private static boolean tellsOf(Set<String> kept, State.Field field, Snapshot actual) {
        if (kept.isEmpty()
                || !field.path().startsWith("status.")
                || !field.object().equals(actual.state().identity(actual.resource()))) {
            return false;
        }
        String part = field.path().replaceFirst("^(status\\.conditions\\[[^]]*]|status\\.[\\w-]+).*", "$1");
        return actual.state().values.entrySet().stream()
                .filter(each -> each.getKey().object().equals(field.object())
                        && each.getKey().path().startsWith(part))
                .flatMap(each -> each.getValue().stream())
                .anyMatch(
                        text -> kept.stream().anyMatch(identity -> text.contains(identity.replaceFirst(".*[ /]", ""))));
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
        } else if (!made || !object.exists() || !reference.exists()) {
            return false;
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
