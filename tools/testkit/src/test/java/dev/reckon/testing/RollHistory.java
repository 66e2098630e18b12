package dev.reckon.testing;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.Ref;
import dev.reckon.internal.codec.Codec;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.Conditions;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.PassInput;
import dev.reckon.internal.reconcile.PassOutcome;
import io.kubernetes.client.openapi.models.V1Container;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1PodSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * One random life of a service of three or five members, second by second, with the real roll. It plays the kubelet,
 * the admission webhook and the people, and knows nothing of the roll's rules.
 */
final class RollHistory {
    private static final KindId POD = KindId.of(V1Pod.class);

    /**
     * The image says how a version behaves: {@code good}, {@code never} ready, {@code crashing} after 2 s, or
     * {@code failing} at once.
     */
    record Spec(int members, String image, String label) {}

    @Kind(group = "test.reckon.dev", version = "v1")
    static final class Service extends CustomResource<Spec, Void> {}

    @Operator(name = "roller", owns = V1Pod.class)
    final class Roller implements Reconciler<Service> {
        @Override
        public void reconcile(Service service, Pass pass) {
            Spec spec = service.spec();
            pass.roll(IntStream.range(0, spec.members())
                            .mapToObj(i -> new V1Pod()
                                    .metadata(new V1ObjectMeta().name("m" + i).putLabelsItem("label", spec.label()))
                                    .spec(new V1PodSpec()
                                            .addContainersItem(new V1Container()
                                                    .name("main")
                                                    .image(spec.image()))))
                            .toList())
                    .beforeStop(pod -> !replaying.contains(pod.getMetadata().getUid()));
            pass.prune();
            // No watch reports here, so the rest of the pass works from a cache that is behind.
            if (random.nextInt(4) == 0) {
                tick();
            }
        }
    }

    private final Random random;
    private final SimulatedCluster cluster = new SimulatedCluster(this::gone);
    private final SimulatedOperator operator = new SimulatedOperator(cluster, new Roller());
    private final ObjectKey primary = ObjectKey.of(KindId.of(Service.class), new Ref(SimulatedCluster.HOME, "service"));
    private final List<String> steps = new ArrayList<>();
    // By UID: from when each Pod works, until when its probe fails for no fault of its own, and the spec that it
    // started with.
    private final Map<String, Instant> startsAt = new HashMap<>();
    private final Map<String, Instant> blipsUntil = new HashMap<>();
    private final Map<String, JsonObject> specs = new HashMap<>();
    private final Set<String> replaying = new HashSet<>();
    private final int size;
    private int version;
    private int made;
    private boolean draining;
    private String harm;

    RollHistory(long seed) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        size = random.nextBoolean() ? 3 : 5;
        steps.add("seed " + seed + ", " + size + " members");
        cluster.admission = pod -> Trees.array(pod, "spec", "containers")
                .forEach(each -> Trees.object(each).addProperty("image", "mirror/" + Trees.text(each, "image")));
    }

    void run() {
        JsonObject object = Trees.holding("spec", Codec.encodeValue(new Spec(size, "good:0", "a")));
        object.add("metadata", Trees.of("namespace", primary.namespace(), "name", primary.name()));
        cluster.create(operator.primaryKind(), primary.ref(), object);
        untilSettled();
        for (int i = 0; i < 6; i++) {
            act();
            int before = made;
            for (int seconds = random.nextInt(14); seconds >= 0; seconds--) {
                second();
            }
            check(made - before <= size + 3, "Pods are made again and again");
        }
        edit("image", "good:" + ++version);
        untilSettled();
        check(
                pods().stream()
                        .allMatch(pod -> imageOf(pod).endsWith("good:" + version)
                                && pod.labels()
                                        .get("label")
                                        .equals(Trees.text(cluster.get(primary).tree("spec"), "label"))),
                "a member is outdated");
    }

    private void act() {
        List<StoredObject> pods = pods();
        StoredObject one = pods.get(random.nextInt(pods.size()));
        switch (random.nextInt(8)) {
            case 0 -> edit("label", "l" + ++version);
            case 1 -> {
                steps.add("all falter");
                pods.forEach(pod -> blipsUntil.put(pod.uid(), cluster.now.plusSeconds(4)));
                edit("image", "never:" + ++version);
            }
            case 2 -> {
                steps.add(one.ref().name() + " replays its log");
                blipsUntil.put(one.uid(), cluster.now.plusSeconds(1 + random.nextInt(8)));
                if (random.nextBoolean()) {
                    replaying.add(one.uid());
                }
            }
            case 3 -> {
                // A drain keeps to a budget, and a Pod that it takes can only come back as it is declared.
                if (pods.stream().allMatch(RollHistory::isReady)
                        && Trees.text(cluster.get(primary).tree("spec"), "image")
                                .startsWith("good")) {
                    steps.add("drain " + one.ref().name());
                    draining = true;
                    cluster.delete(one, "");
                    draining = false;
                    pass(Integer.MAX_VALUE);
                }
            }
            default ->
                edit(
                        "image",
                        List.of("good:", "good:", "never:", "crashing:", "failing:")
                                        .get(random.nextInt(5))
                                + ++version);
        }
        reportStatus();
    }

    private void edit(String field, String value) {
        steps.add(cluster.now + " " + field + " " + value);
        cluster.edit(cluster.get(primary), tree -> Trees.ensure(tree, "spec").addProperty(field, value));
    }

    private void untilSettled() {
        for (int seconds = 0;
                seconds == 0
                        || !Trees.text(Conditions.find(cluster.get(primary).tree("status"), "Ready"), "status")
                                .equals("True");
                seconds++) {
            check(seconds < 150, "the roll does not end");
            second();
        }
    }

    private void second() {
        // An operator that is killed between a stop and the creation is back before the next edit.
        if (random.nextInt(10) == 0) {
            pass(random.nextInt(3));
        }
        pass(Integer.MAX_VALUE);
        check(
                pods().stream().filter(pod -> !imageOf(pod).contains("good")).count() <= 1,
                "a bad version has reached a second member");
        tick();
    }

    private void pass(int mostWrites) {
        PassOutcome outcome = operator.pass(cluster.get(primary), PassInput.Deletion.UNSEEN, mostWrites);
        check(
                outcome.verdict().failure() == null,
                "a pass threw " + outcome.verdict().failure());
        check(harm == null, harm);
    }

    private void tick() {
        cluster.now = cluster.now.plusSeconds(1);
        reportStatus();
    }

    private void reportStatus() {
        for (StoredObject pod : pods()) {
            made += specs.containsKey(pod.uid()) ? 0 : 1;
            check(
                    specs.computeIfAbsent(pod.uid(), uid -> pod.tree("spec")).equals(pod.tree("spec")),
                    pod + " was changed in place");
            long age = Duration.between(
                            startsAt.computeIfAbsent(pod.uid(), uid -> cluster.now.plusSeconds(random.nextInt(5))),
                            cluster.now)
                    .toSeconds();
            boolean falters = blipsUntil.getOrDefault(pod.uid(), Instant.MIN).isAfter(cluster.now);
            replaying.removeIf(uid -> uid.equals(pod.uid()) && !falters);
            boolean ready = age >= 0
                    && !falters
                    && (imageOf(pod).contains("good") || (imageOf(pod).contains("crashing") && age % 5 < 2));
            if (ready != isReady(pod) || pod.statusDigest() == 0) {
                JsonObject status = Trees.of("phase", imageOf(pod).contains("failing") ? "Failed" : "Running");
                status.add("conditions", new JsonArray());
                Trees.array(status, "conditions")
                        .add(Trees.of(
                                "type",
                                "Ready",
                                "status",
                                ready && !imageOf(pod).contains("failing") ? "True" : "False",
                                "lastTransitionTime",
                                cluster.now.toString()));
                cluster.edit(pod, tree -> tree.add("status", status));
            }
        }
    }

    private void gone(StoredObject pod, StoredObject takenBy) {
        steps.add(cluster.now + " " + pod.ref().name() + " of " + imageOf(pod) + " is stopped");
        if (!draining && replaying.contains(pod.uid()) && !imageOf(pod).contains("failing")) {
            harm = pod + " was stopped against the word of beforeStop";
        } else if (!draining
                && isReady(pod)
                && pods().stream().filter(RollHistory::isReady).count() < size - 1) {
            harm = pod + " was stopped while it served and another did not";
        }
    }

    private List<StoredObject> pods() {
        return cluster.objects().stream()
                .filter(each -> each.kind().equals(POD))
                .toList();
    }

    private void check(boolean holds, String what) {
        if (!holds) {
            throw new AssertionError(what + ", after:\n  " + String.join("\n  ", steps) + "\n"
                    + cluster.get(primary).tree("status"));
        }
    }

    private static String imageOf(StoredObject pod) {
        return Trees.text(Trees.array(pod.tree("spec"), "containers").get(0), "image");
    }

    private static boolean isReady(StoredObject pod) {
        return Trees.text(Conditions.find(pod.tree("status"), "Ready"), "status")
                .equals("True");
    }
}
