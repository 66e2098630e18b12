package dev.reckon.sample.chaos;

import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.KubeException;
import java.util.List;
import java.util.Random;

/** What people do meanwhile. There are few names, so each is often deleted and used again. */
record Edits(Kube kube) {
    private static final int NAMES = 3;

    /** Makes one change, and returns its name. */
    String make(Random random) {
        int number = random.nextInt(NAMES);
        try {
            return switch (random.nextInt(10)) {
                case 0, 1 -> change(random, "Page", "page-" + number, page(random));
                case 2, 3, 4 -> change(random, "WorkerPool", "pool-" + number, pool(random));
                case 5, 6 -> change(random, "Database", "db-" + number, database(random));
                case 7, 8 -> delete(random, "pods");
                default -> drift(random, number);
            };
        } catch (KubeException e) {
            if (e.status() != 404) {
                throw e;
            }
            return "nothing to change";
        }
    }

    private String change(Random random, String kind, String name, String spec) {
        if (kube.find(kind, name).isEmpty()) {
            kube.create("{apiVersion: samples.reckon.dev/v1, kind: %s, metadata: {name: %s}, spec: %s}"
                    .formatted(kind, name, spec));
            return "create";
        }
        switch (random.nextInt(6)) {
            case 0 -> {
                kube.delete(kind, name);
                return "delete";
            }
            case 1, 2 -> {
                // A pass with nothing to do, unless the replica's view is stale.
                kube.patch(kind, name, "{metadata: {annotations: {touched: t" + random.nextInt(1000) + "}}}");
                return "annotate";
            }
            default -> {
                kube.patch(kind, name, "{spec: " + spec + "}");
                return "edit";
            }
        }
    }

    private String drift(Random random, int number) {
        if (random.nextBoolean()) {
            return delete(
                    random, List.of("configmaps", "services", "statefulsets").get(random.nextInt(3)));
        }
        kube.patch("configmaps", "page-" + number + "-html", "{data: {index.html: defaced}}");
        return "edit a child";
    }

    private String delete(Random random, String resource) {
        List<Json> children = kube.list(resource).stream()
                .filter(object -> object.has("metadata.ownerReferences"))
                .toList();
        if (children.isEmpty()) {
            return "nothing to change";
        }
        kube.delete(resource, children.get(random.nextInt(children.size())).name());
        return "delete a child";
    }

    private static String page(Random random) {
        return "{html: " + "x".repeat(random.nextInt(1, 2048)) + "}";
    }

    private static String pool(Random random) {
        return "{replicas: %d, image: worker-%d}".formatted(random.nextInt(7), random.nextInt(3));
    }

    private static String database(Random random) {
        return "{storage: 1024Mi, cpu: %d000m, memory: 1024Mi, replicas: %d, config: %s}"
                .formatted(
                        random.nextInt(1, 4),
                        random.nextInt(1, 4),
                        random.nextBoolean() ? "null" : "{mode: m" + random.nextInt(100) + "}");
    }
}
