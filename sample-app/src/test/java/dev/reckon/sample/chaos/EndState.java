package dev.reckon.sample.chaos;

import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares the cluster with what the samples' specs call for: all of that, and nothing else. */
final class EndState {
    private static final List<String> CHILDREN = List.of(
            "ConfigMap", "Pod", "Secret", "Service", "PersistentVolume", "PersistentVolumeClaim", "StatefulSet");

    private final ControlPlane plane;
    private final Kube kube;
    private final Map<String, Json> unclaimed = new TreeMap<>();
    private final List<String> flaws = new ArrayList<>();

    private EndState(ControlPlane plane) {
        this.plane = plane;
        this.kube = plane.kube();
    }

    /** What is wrong now. */
    static List<String> flaws(ControlPlane plane) {
        return new EndState(plane).inspect();
    }

    private List<String> inspect() {
        CHILDREN.forEach(kind -> kube.list(kind).forEach(child -> unclaimed.put(kind + " " + child.name(), child)));
        unclaimed.remove("Service kubernetes");
        primaries("Page").forEach(this::page);
        primaries("WorkerPool").forEach(this::pool);
        primaries("Database").forEach(this::database);
        unclaimed.keySet().forEach(child -> flaws.add(child + " is orphaned"));
        if (!plane.canStartControllerManager()) {
            collectGarbage();
        }
        return flaws;
    }

    private List<Json> primaries(String kind) {
        List<Json> primaries = kube.list(kind);
        for (Json primary : primaries) {
            if (!primary.isReady() || primary.has("metadata.deletionTimestamp")) {
                flaws.add(primary.name() + " has not settled: " + primary);
            }
            expect(primary, "status.observedGeneration", primary.text("metadata.generation"));
        }
        return primaries;
    }

    private void page(Json page) {
        String html = page.text("spec.html");
        expect(page, "status.bytes", html.length());
        expect(page, "metadata.labels['samples.reckon.dev/size']", html.length() < 1024 ? "small" : "large");
        expect(owned(page, "ConfigMap", "-html"), "data['index.html']", html);
    }

    private void pool(Json pool) {
        int before = unclaimed.size();
        unclaimed.values().removeIf(child -> pool.uid().equals(child.text("metadata.ownerReferences[0].uid")));
        if (before - unclaimed.size() != pool.number("spec.replicas")) {
            flaws.add(pool.name() + " has " + (before - unclaimed.size()) + " Pods: " + pool);
        }
        expect(pool, "status.replicas", pool.text("spec.replicas"));
    }

    private void database(Json db) {
        owned(db, "Secret", "-auth");
        owned(db, "Service", "");
        if (db.has("spec.config")) {
            expect(owned(db, "ConfigMap", "-config"), "data", db.text("spec.config"));
        }
        expect(claim("PersistentVolume default-" + db.name() + "-data"), "spec.claimRef.name", db.name() + "-data");
        expect(owned(db, "PersistentVolumeClaim", "-data"), "status.phase", "Bound");
        Json set = owned(db, "StatefulSet", "");
        expect(set, "spec.replicas", db.text("spec.replicas"));
        expect(
                set,
                "spec.template.spec.containers[0].resources.requests.cpu",
                db.text("spec.cpu").replace("000m", ""));
    }

    private Json owned(Json owner, String kind, String suffix) {
        Json child = claim(kind + " " + owner.name() + suffix);
        expect(child, "metadata.labels['reckon.dev/owner-uid']", owner.uid());
        expect(
                child,
                "metadata.ownerReferences[0].uid",
                Set.of("-auth", "-data").contains(suffix) ? "" : owner.uid());
        return child;
    }

    private Json claim(String key) {
        Json child = unclaimed.remove(key);
        if (child == null || child.has("metadata.deletionTimestamp")) {
            flaws.add(key + " is missing or terminating");
        }
        return child == null ? Json.parse("") : child;
    }

    private void expect(Json object, String path, Object wanted) {
        if (object.exists() && !object.text(path).equals(wanted.toString())) {
            flaws.add("%s of %s is %s, not %s".formatted(path, object.name(), object.text(path), wanted));
        }
    }

    // The envtest archives have no controller manager, so its part is played here.
    private void collectGarbage() {
        Set<String> owners = Stream.of("Page", "WorkerPool", "Database")
                .flatMap(kind -> kube.list(kind).stream())
                .map(Json::uid)
                .collect(Collectors.toSet());
        for (String kind : CHILDREN) {
            for (Json child : kube.list(kind)) {
                String owner = child.text("metadata.ownerReferences[0].uid");
                if (!owner.isEmpty() && !owners.contains(owner)) {
                    kube.delete(kind, child.name());
                }
            }
        }
    }
}
