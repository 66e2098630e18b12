package dev.reckon.sample.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.WorkloadSimulator;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

/**
 * Two replicas of the packaged samples, under random edits, faults and kills. The seed fixes what is tried at each
 * step. It cannot fix how the processes interleave, so a failure may take several runs to return.
 */
class ChaosIT {
    private static final long SEED = Long.getLong("chaos.seed", new Random().nextInt(Integer.MAX_VALUE));
    private static final Duration LENGTH = DurationStyle.detectAndParse(System.getProperty("chaos.duration", "30s"));
    private static final Duration STEP = Duration.ofMillis(125);
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Map<String, Integer> tally = new TreeMap<>();

    @Test
    void everythingConvergesAndNothingHappensTwice() throws Exception {
        String run = "-Dchaos.seed=" + SEED + " -Dchaos.duration=" + LENGTH.toSeconds() + "s";
        System.out.println("Chaos with " + run);
        try (ControlPlane plane = startPlane();
                WorkloadSimulator workloads = new WorkloadSimulator(plane.kube());
                History history = new History(plane);
                Replica first = new Replica(plane);
                Replica second = new Replica(plane)) {
            workloads.automatic();
            List<Replica> replicas = List.of(first, second);
            replicas.forEach(Replica::awaitReady);

            rage(new Edits(plane.kube()), replicas);
            replicas.forEach(Replica::calm);

            assertAll(
                    () -> assertSettles(plane, replicas),
                    () -> assertNothingHappenedTwice(history),
                    () -> assertItWasAFight(plane, replicas));
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("With " + run + " (the replicas' logs are in target/programs): " + e, e);
        } finally {
            System.out.println("Chaos counts: " + tally);
        }
    }

    private static ControlPlane startPlane() throws IOException {
        ControlPlane plane = ControlPlane.start();
        for (Resource crd :
                new PathMatchingResourcePatternResolver().getResources("classpath*:META-INF/reckon/crds/*.yaml")) {
            plane.kube().installCrds(crd.getContentAsString(UTF_8));
        }
        if (plane.canStartControllerManager()) {
            plane.startControllerManager();
        }
        return plane;
    }

    private void rage(Edits edits, List<Replica> replicas) {
        Random seeds = new Random(SEED);
        Kills kills = new Kills(replicas);
        long start = System.nanoTime();
        await().pollInSameThread()
                .pollInterval(STEP)
                .atMost(LENGTH.plus(PATIENCE))
                .until(() -> {
                    // A generator for each step, so that what one step finds does not shift the choices of the next.
                    Random random = new Random(seeds.nextLong());
                    Replica target = replicas.get(random.nextInt(2));
                    count(random.nextInt(5) < 2 ? target.faults().inject(random) : edits.make(random));
                    kills.step(random);
                    replicas.forEach(Replica::tend);
                    return System.nanoTime() - start >= LENGTH.toNanos()
                            && replicas.stream().anyMatch(r -> r.kills() > 0);
                });
        kills.disarm();
    }

    private static void assertSettles(ControlPlane plane, List<Replica> replicas) {
        replicas.forEach(Replica::awaitReady);
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(500))
                .untilAsserted(() -> assertThat(EndState.flaws(plane)).isEmpty());
        // Longer than a muted watch lasts, so that whatever one kept back has been seen.
        Duration quiet = Replica.WATCH_TIMEOUT.plusSeconds(1);
        replicas.forEach(replica -> replica.proxy().awaitSilence(quiet));
        replicas.forEach(replica -> replica.proxy().assertSilent(Duration.ofSeconds(2)));
        assertThat(EndState.flaws(plane)).as("after the silence").isEmpty();
    }

    private void assertNothingHappenedTwice(History history) {
        Audit audit = new Audit(history.untilNow());
        tally.put("Pods created", audit.podsCreated());
        tally.put("passwords", audit.passwords());
        assertThat(audit.offences()).isEmpty();
        assertThat(audit.podsCreated()).as("Pods created").isPositive();
    }

    private void assertItWasAFight(ControlPlane plane, List<Replica> replicas) {
        tally.put("kills", replicas.stream().mapToInt(Replica::kills).sum());
        tally.put("writes", replicas.stream().mapToInt(Replica::writes).sum());
        tally.put("takeovers", (int) plane.kube().get("leases", Replica.LEASE).number("spec.leaseTransitions"));
        assertThat(tally.get("takeovers")).as("takeovers").isPositive();
    }

    private void count(String what) {
        tally.merge(what, 1, Integer::sum);
    }
}
