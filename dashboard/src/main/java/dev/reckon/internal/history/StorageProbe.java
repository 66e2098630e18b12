package dev.reckon.internal.history;

import static java.util.Objects.requireNonNullElse;

import dev.reckon.ClusterException;
import dev.reckon.Ref;
import dev.reckon.internal.client.Call;
import dev.reckon.internal.client.Resource;
import dev.reckon.internal.controller.Controller;
import dev.reckon.internal.runtime.Engine;
import dev.reckon.internal.support.Clocks;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Finds out, while a page is open, whether the API server can still reach its storage. Without that it keeps its
 * watches open and answers their pings, and only a read shows the difference.
 */
final class StorageProbe {
    private static final long EVERY = Duration.ofSeconds(5).toNanos();
    private static final Duration PATIENCE = Duration.ofSeconds(7);
    private static final long FORGOTTEN_AFTER = Duration.ofSeconds(30).toNanos();

    private final Engine engine;
    private final Clocks clocks;
    private final Executor thread;
    private boolean asking;
    private long askedAt;
    private @Nullable Instant failingSince;

    StorageProbe(Engine engine) {
        this.engine = engine;
        this.clocks = engine.cluster().clocks();
        this.thread = engine.threads().pool("storage-probe", 1);
        this.askedAt = clocks.nanos();
    }

    /** Asks the server if it is time to. It does not wait for the answer. */
    synchronized void check() {
        if (!asking && clocks.nanos() - askedAt > EVERY) {
            failingSince = failingSince();
            asking = true;
            askedAt = clocks.nanos();
            thread.execute(this::ask);
        }
    }

    synchronized @Nullable Instant failingSince() {
        return clocks.nanos() - askedAt > FORGOTTEN_AFTER ? null : failingSince;
    }

    private void ask() {
        Instant began = clocks.now();
        boolean answered = true;
        try {
            engine.controllers().values().stream().findFirst().ifPresent(this::read);
        } catch (ClusterException failure) {
            answered = failure.code() > 0 && failure.code() < 500;
        } finally {
            synchronized (this) {
                asking = false;
                failingSince = answered ? null : requireNonNullElse(failingSince, began);
            }
        }
    }

    /** That an object does not exist takes the storage to say, too. */
    private void read(Controller controller) {
        Resource resource =
                engine.cluster().discovery().resource(controller.spec().primaryKind());
        String namespace = engine.settings().namespaces().stream().findFirst().orElse("default");
        engine.cluster()
                .transport()
                .send(Call.get(resource, new Ref(resource.namespaced() ? namespace : "", "reckon-probe"))
                        .optional()
                        .within(PATIENCE));
    }
}
