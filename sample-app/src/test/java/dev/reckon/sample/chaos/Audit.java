package dev.reckon.sample.chaos;

import dev.reckon.sample.chaos.History.Change;
import dev.reckon.testkit.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * Replays a history, and so judges every moment of a run.
 *
 * <p>A replica may act on an old spec, but never on one older than the pool's status says was seen. It may count a Pod
 * that someone else has deleted, but never miss one. So right after a creation, a pool has at most as many Pods as one
 * of the specs from its observed generation on asks for. For a pool that is up to date, that is exactly its spec.
 */
final class Audit {
    private static final class Pool {
        final NavigableMap<Long, Long> replicasByGeneration = new TreeMap<>();
        final Set<String> pods = new HashSet<>();
    }

    private final Map<String, Pool> pools = new HashMap<>();
    private final Map<String, String> passwords = new HashMap<>();
    private final List<String> offences = new ArrayList<>();
    private int podsCreated;

    Audit(List<Change> history) {
        for (Change change : history) {
            switch (change.object().text("kind")) {
                case "WorkerPool" -> pool(change);
                case "Pod" -> pod(change);
                default -> secret(change);
            }
        }
    }

    List<String> offences() {
        return offences;
    }

    int podsCreated() {
        return podsCreated;
    }

    int passwords() {
        return passwords.size();
    }

    private void pool(Change change) {
        Json object = change.object();
        var specs = pools.computeIfAbsent(object.uid(), uid -> new Pool()).replicasByGeneration;
        long observed = object.number("status.observedGeneration");
        specs.put(object.number("metadata.generation"), object.number("spec.replicas"));
        if (observed > 0 && observed < specs.firstKey()) {
            offend(change, "its observedGeneration went back from " + specs.firstKey() + " to " + observed);
        }
        specs.headMap(observed).clear();
    }

    private void pod(Change change) {
        Json pod = change.object();
        Pool pool = pools.get(owner(pod));
        if (pool == null) {
            offend(change, "it belongs to no pool");
        } else if (change.type().equals("DELETED") || pod.has("metadata.deletionTimestamp")) {
            pool.pods.remove(pod.uid());
        } else if (pool.pods.add(pod.uid())) {
            podsCreated++;
            if (pool.pods.size() > Collections.max(pool.replicasByGeneration.values())) {
                offend(
                        change,
                        "it is Pod " + pool.pods.size() + " where, by generation, the pool wanted "
                                + pool.replicasByGeneration);
            }
        }
    }

    private void secret(Change change) {
        String password = change.object().text("data.password");
        String before = passwords.put(owner(change.object()), password);
        if (password.isEmpty() || (before != null && !before.equals(password))) {
            offend(change, "its Database's password changed");
        }
    }

    private static String owner(Json child) {
        return child.text("metadata.labels['reckon.dev/owner-uid']");
    }

    private void offend(Change change, String how) {
        Json object = change.object();
        offences.add("%s %s (created %s) at version %d: %s"
                .formatted(
                        object.text("kind"),
                        object.name(),
                        object.text("metadata.creationTimestamp"),
                        change.revision(),
                        how));
    }
}
