package dev.reckon.sample.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.Reconciler;
import dev.reckon.sample.SampleApplication;
import dev.reckon.sample.demo.BucketStandIn;
import dev.reckon.testing.Plan;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.FaultProxy;
import dev.reckon.testkit.Json;
import dev.reckon.testkit.Kube;
import dev.reckon.testkit.Request;
import dev.reckon.testkit.WorkloadSimulator;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

/** After random edits and drift, a plan changes nothing, and a real run then makes just the planned changes. */
class PlanFidelityIT {
    private static final List<String> KINDS = List.of(
            "Page",
            "WorkerPool",
            "Database",
            "WebApp",
            "Bucket",
            "ConfigMap",
            "Secret",
            "Service",
            "Pod",
            "Job",
            "Deployment",
            "StatefulSet",
            "PersistentVolume",
            "PersistentVolumeClaim");

    private final long seed = Long.getLong("plan.seed", 1);
    private final Random random = new Random(seed);
    private Reconciler<?>[] reconcilers;

    @Test
    void realRunMakesExactlyThePlannedChanges() throws IOException {
        try (ControlPlane plane = ControlPlane.start();
                FaultProxy proxy = FaultProxy.start(plane);
                BucketStandIn service = new BucketStandIn()) {
            Kube kube = plane.kube();
            for (Resource crd :
                    new PathMatchingResourcePatternResolver().getResources("classpath*:META-INF/reckon/crds/*.yaml")) {
                if (!crd.getFilename().startsWith("schedules")) {
                    kube.installCrds(crd.getContentAsString(UTF_8));
                }
            }
            kube.apply("{apiVersion: samples.reckon.dev/v1, kind: Bucket, metadata: {name: b}, spec: {quota: 1}}");
            Set<String> actions = new TreeSet<>();
            for (int round = 0; round < Integer.getInteger("plan.rounds", 5); round++) {
                edit(kube);
                Map<String, Json> before = snapshot(kube);
                Json plan = round == 0
                        ? null
                        : Json.parse(
                                Plan.of(plane.kubeconfig(), "", reconcilers).toJson());
                assertThat(snapshot(kube)).as("after the plan").isEqualTo(before);

                Set<String> written = runForReal(kube, proxy, service);

                if (plan != null) {
                    actions.addAll(compare(plan, before, snapshot(kube), written));
                }
            }
            assertThat(actions).as("what seed %d covers", seed).contains("create", "update", "delete");
        }
    }

    private void edit(Kube kube) {
        for (int i = 0; i < 25; i++) {
            new Edits(kube).make(random);
        }
        kube.apply("{apiVersion: v1, kind: Secret, metadata: {name: settings}, stringData: {password: secret-%d}}"
                .formatted(random.nextInt(2)));
        kube.apply(
                "{apiVersion: samples.reckon.dev/v1, kind: WebApp, metadata: {name: shop}, spec: {image: shop, version: '%d', replicas: %d, secret: settings}}"
                        .formatted(random.nextInt(2), random.nextInt(1, 4)));
    }

    /** Returns the resource and name of all that the operator wrote to. */
    private Set<String> runForReal(Kube kube, FaultProxy proxy, BucketStandIn service) {
        proxy.clearRequests();
        try (WorkloadSimulator nodes = new WorkloadSimulator(kube).automatic();
                ConfigurableApplicationContext app = SpringApplication.run(
                        SampleApplication.class,
                        "--reckon.kubeconfig=" + proxy.kubeconfig(),
                        "--spring.main.web-application-type=none",
                        "--spring.profiles.active=showcase",
                        "--samples.buckets.url=" + service.url())) {
            reconcilers = app.getBeansOfType(Reconciler.class).values().toArray(Reconciler<?>[]::new);
            proxy.awaitRequest(Request::isWrite);
            for (String kind : KINDS.subList(0, 5)) {
                kube.awaitList(
                        kind,
                        all -> all.stream()
                                .allMatch(each -> each.isReady() && !each.has("metadata.deletionTimestamp")));
            }
            proxy.awaitSilence(Duration.ofSeconds(1));
        }
        return proxy.writes().stream()
                .filter(write -> write.subresource().isEmpty())
                .map(write -> write.resource() + " "
                        + (write.name().isEmpty() ? write.body().name() : write.name()))
                .collect(Collectors.toSet());
    }

    private List<String> compare(Json plan, Map<String, Json> before, Map<String, Json> after, Set<String> written) {
        List<String> made = new ArrayList<>();
        for (String key : Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .toList()) {
            Json old = before.get(key);
            Json now = after.get(key);
            if (written.contains(key.toLowerCase(Locale.ROOT).replace(" ", "s "))
                    && (old == null || now == null || !content(old).equals(content(now)))) {
                String shown = old == null && now.has("metadata.generateName")
                        ? key.replace(now.name(), now.text("metadata.generateName") + "*")
                        : key;
                made.add((old == null
                                ? "create "
                                : now == null ? "delete " : now.uid().equals(old.uid()) ? "update " : "recreate ")
                        + shown);
            }
        }
        List<String> planned = new ArrayList<>();
        for (Json change : plan.list("resources").stream()
                .flatMap(resource -> resource.list("changes").stream())
                .toList()) {
            String key = change.text("kind") + " " + change.text("name");
            planned.add(change.text("action") + " " + key);
            for (Json field : change.text("action").equals("update") && after.containsKey(key)
                    ? change.list("fields")
                    : List.<Json>of()) {
                String path = field.text("");
                String value = change.at("values").at("['" + path + "']").text("after");
                if (path.matches("spec[\\w.\\[\\]]*") && !value.startsWith("(")) {
                    assertThat(after.get(key)
                                    .at(path.replaceAll("\\[(\\D)", "[name=$1"))
                                    .toJson())
                            .as("%s of %s, seed %d", path, key, seed)
                            .isEqualTo(value);
                }
            }
        }
        Predicate<String> unknown = change -> plan.list("notes").stream()
                .anyMatch(note -> note.text("type").equals("unknown")
                        && note.text("message")
                                .startsWith(change.split(" ", -1)[1] + " default/" + change.split(" ", -1)[2] + ":"));
        // A WebApp notes on itself how its Job went.
        Predicate<String> follows = unknown.or(change ->
                change.equals("update WebApp shop") && plan.text("notes").contains("shop-migrate"));
        assertThat(made.stream().filter(follows.negate()))
                .as("seed %d, with the plan %s", seed, plan)
                .containsExactlyInAnyOrderElementsOf(
                        planned.stream().filter(follows.negate()).toList());
        return planned.stream().map(change -> change.split(" ", -1)[0]).toList();
    }

    private static List<Object> content(Json object) {
        Map<String, String> annotations = new HashMap<>(object.map("metadata.annotations"));
        annotations.keySet().removeIf(key -> key.matches("reckon.dev/(digest|after|was-after)"));
        return List.of(
                object.uid(),
                object.at("spec"),
                object.at("data"),
                object.at("metadata.labels"),
                object.at("metadata.finalizers"),
                annotations);
    }

    private static Map<String, Json> snapshot(Kube kube) {
        Map<String, Json> objects = new TreeMap<>();
        KINDS.forEach(kind -> kube.list(kind).forEach(object -> objects.put(kind + " " + object.name(), object)));
        return objects;
    }
}
