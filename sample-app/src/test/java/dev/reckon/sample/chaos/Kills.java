package dev.reckon.sample.chaos;

import java.util.List;
import java.util.Random;

/** Kills the leader at the worst moment: when the server has carried out a write, and the reply has not arrived. */
final class Kills {
    private final List<Replica> replicas;
    private int stepsLeft = 60;
    private boolean armed;

    Kills(List<Replica> replicas) {
        this.replicas = replicas;
    }

    synchronized void step(Random random) {
        // With both down, nothing would be tested until one had started.
        if (armed || --stepsLeft > 0 || !replicas.stream().allMatch(Replica::hasStarted)) {
            return;
        }
        stepsLeft = random.nextInt(100, 200);
        armed = true;
        boolean atAPod = random.nextBoolean();
        for (Replica replica : replicas) {
            replica.proxy()
                    .once(request -> isArmed() && (atAPod ? request.is("create", "pods") : request.isWrite()))
                    .after(request -> fire(replica));
        }
    }

    synchronized void disarm() {
        armed = false;
    }

    private synchronized boolean isArmed() {
        return armed;
    }

    private synchronized void fire(Replica leader) {
        if (armed) {
            armed = false;
            leader.kill();
        }
    }
}
