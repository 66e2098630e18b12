package dev.reckon.sample.chaos;

import dev.reckon.testkit.FaultProxy;
import dev.reckon.testkit.FaultRule;
import dev.reckon.testkit.Request;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;

/** What can go wrong between one replica and the API server. */
final class Faults {
    private static final List<String> WATCHES = List.of(
            FaultProxy.ALL,
            "pods",
            "pods",
            "pods",
            "workerpools",
            "pages",
            "databases",
            "configmaps",
            "secrets",
            "persistentvolumeclaims",
            "statefulsets");
    private static final List<Predicate<Request>> WRITES = List.of(
            Request::isWrite,
            request -> request.is("create", "pods"),
            request -> request.isWrite() && request.resource().equals("secrets"),
            request -> request.isWrite() && request.subresource().equals("status"),
            request -> request.verb().equals("delete"));
    private static final int MOST_RULES = 8;

    private final FaultProxy proxy;
    private final Deque<FaultRule> rules = new ArrayDeque<>();

    Faults(FaultProxy proxy) {
        this.proxy = proxy;
    }

    /** Injects one fault, and returns its name. */
    String inject(Random random) {
        return switch (random.nextInt(7)) {
            case 0, 1, 2 -> atWatches(random);
            case 3, 4, 5 -> atRequests(random);
            default -> hideAPod(random);
        };
    }

    /** Ends every fault but muted watches, which the replica has to notice by itself. */
    void end() {
        rules.forEach(FaultRule::close);
        WATCHES.forEach(resource -> proxy.lagWatches(resource, Duration.ZERO));
        proxy.resume();
    }

    private String atWatches(Random random) {
        String resource = WATCHES.get(random.nextInt(WATCHES.size()));
        switch (random.nextInt(8)) {
            case 0 -> {
                proxy.cutWatches(resource);
                return "cut watch";
            }
            case 1 -> {
                proxy.muteWatches(resource);
                return "muted watch";
            }
            case 2 -> {
                proxy.expireWatches(resource);
                return "410 event";
            }
            case 3 -> {
                rule(1, request -> request.isWatch() && request.resource().equals(resource))
                        .fail(410);
                proxy.cutWatches(resource);
                return "410 status";
            }
            default -> {
                proxy.lagWatches(resource, Duration.ofMillis(random.nextInt(3) == 0 ? 0 : random.nextInt(2500)));
                return "lag";
            }
        }
    }

    private String atRequests(Random random) {
        Predicate<Request> write = WRITES.get(random.nextInt(WRITES.size()));
        Predicate<Request> any = random.nextBoolean() ? write : request -> true;
        // Now and then more in a row than a write is repeated, so that its outcome stays unknown when the pass ends.
        int times = random.nextInt(5) == 0 ? 8 : 1;
        switch (random.nextInt(15) / 2) {
            case 0, 1 -> {
                rule(times, write).dropReply();
                return "lost reply";
            }
            case 2 -> {
                rule(times, write).dropRequest();
                return "lost request";
            }
            case 3 -> {
                rule(times, write).failAfterCommit(504);
                return "504 after commit";
            }
            case 4 -> {
                // A real server refuses a create with 409 only if the name is taken.
                rule(times, write.and(request -> !request.method().equals("POST")))
                        .fail(409);
                return "409";
            }
            case 5 -> {
                rule(1, any).fail(429, Map.of("Retry-After", "1"));
                return "429";
            }
            case 6 -> {
                rule(times, any).fail(random.nextBoolean() ? 500 : 503);
                return "5xx";
            }
            default -> {
                // The longer ones cost a leader its Lease.
                proxy.refuseFor(Duration.ofMillis(random.nextInt(4500)));
                return "refusal";
            }
        }
    }

    // Neither the reply nor the watch tells of the new Pod. Chance alone would seldom bring the two together.
    private String hideAPod(Random random) {
        Predicate<Request> creation = request -> request.is("create", "pods");
        Duration lag = Duration.ofMillis(random.nextInt(1000, 2500));
        rule(1, creation).before(request -> proxy.lagWatches("pods", lag));
        rule(1, creation).dropReply();
        return "lost reply with lag";
    }

    // A standby writes nothing, so its rules would otherwise pile up until it leads.
    private FaultRule rule(int times, Predicate<Request> matches) {
        if (rules.size() == MOST_RULES) {
            rules.remove().close();
        }
        rules.add(proxy.times(times, matches));
        return rules.getLast();
    }
}
