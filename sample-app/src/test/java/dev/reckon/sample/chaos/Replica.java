package dev.reckon.sample.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.reckon.sample.Http;
import dev.reckon.sample.Program;
import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.FaultProxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;

/** One process of the sample app behind a proxy of its own, started again after each kill, as a kubelet would. */
final class Replica implements AutoCloseable {
    static final String LEASE = "chaos";
    static final Duration WATCH_TIMEOUT = Duration.ofSeconds(4);

    private final FaultProxy proxy;
    private final Faults faults;
    private Program program;
    private boolean killed;
    private int kills;
    private int writes;

    Replica(ControlPlane plane) {
        proxy = FaultProxy.start(plane);
        faults = new Faults(proxy);
        program = launch();
    }

    FaultProxy proxy() {
        return proxy;
    }

    Faults faults() {
        return faults;
    }

    synchronized int kills() {
        return kills;
    }

    synchronized int writes() {
        return writes + proxy.writes().size();
    }

    synchronized boolean hasStarted() {
        return !killed && program.output().contains("Started SampleApplication");
    }

    /** SIGKILL. */
    synchronized void kill() {
        program.close();
        killed = true;
        kills++;
    }

    /** Replaces a killed process, and keeps the proxy's record from growing. */
    synchronized void tend() {
        if (killed) {
            killed = false;
            program = launch();
        }
        assertThat(program.process().isAlive())
                .withFailMessage(() -> "A replica ended by itself:\n" + program.output())
                .isTrue();
        writes += proxy.writes().size();
        proxy.clearRequests();
    }

    void calm() {
        faults.end();
        tend();
    }

    void awaitReady() {
        String health = program.awaitUrl() + "/actuator/health/";
        await().atMost(Duration.ofMinutes(1)).ignoreExceptions().untilAsserted(() -> {
            assertThat(Http.json(health + "readiness").text("status")).isEqualTo("UP");
            assertThat(Http.json(health + "liveness").text("status")).isEqualTo("UP");
        });
    }

    // Only waits are shortened. The resync stays at ten hours, so it cannot cover for a lost event.
    private Program launch() {
        try {
            return Program.startJar(
                    Path.of("target", "sample-app.jar"),
                    proxy.kubeconfig(),
                    "--reckon.leader-election.enabled=true",
                    "--reckon.leader-election.lease-name=" + LEASE,
                    "--reckon.leader-election.lease-duration=3s",
                    "--reckon.leader-election.renew-deadline=2s",
                    "--reckon.leader-election.retry-period=400ms",
                    "--reckon.backoff-max=2s",
                    "--reckon.watch-timeout=" + WATCH_TIMEOUT);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized void close() {
        program.close();
        proxy.close();
    }
}
