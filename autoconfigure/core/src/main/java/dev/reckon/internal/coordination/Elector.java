package dev.reckon.internal.coordination;

import static dev.reckon.internal.client.Resource.LEASES;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import dev.reckon.ClusterException;
import dev.reckon.Ref;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.ApiHealth;
import dev.reckon.internal.client.ApiTransport;
import dev.reckon.internal.client.Call;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.support.Threads;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Competes for a Lease. Another holder's claim lasts for its duration from when we saw it change, by our own monotonic
 * clock, so no two clocks are ever compared. Our own term ends well before others may take over.
 */
public final class Elector {
    private static final Logger LOG = LoggerFactory.getLogger(Elector.class);

    private static final DateTimeFormatter MICRO_TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSX").withZone(ZoneOffset.UTC);

    private final Settings.Election election;
    private final String scope;
    private final ApiTransport transport;
    private final ApiHealth health;
    private final Clocks clocks;
    private final Leadership leadership;
    private final Runnable onChange;
    private final CountDownLatch stop = new CountDownLatch(1);
    private volatile @Nullable String holder;
    // Whether the Lease has been out of reach for so long that its holder may have changed.
    private volatile boolean blind;
    private long reachedAt;
    private @Nullable Thread thread;
    private @Nullable StoredObject lease;
    private long changedAt;
    private boolean leading;

    public Elector(
            Settings.Election election,
            LeaseScope scope,
            KubeCluster cluster,
            Leadership leadership,
            Runnable onChange) {
        this.election = election;
        this.scope = scope.stored();
        this.transport = cluster.transport();
        this.health = cluster.health();
        this.clocks = cluster.clocks();
        this.leadership = leadership;
        this.onChange = onChange;
        this.reachedAt = clocks.nanos();
    }

    public Ref lease() {
        return election.lease();
    }

    /** Returns null if nobody leads, or if this replica cannot tell who does. */
    public @Nullable String holder() {
        String known = holder;
        return blind || (election.identity().equals(known) && leadership.term() == 0) ? null : known;
    }

    /** Returns the Pod that holds the Lease, going by the holder's name. */
    public @Nullable Ref holderPod() {
        String name = holder();
        return name == null ? null : new Ref(election.home(), name.replaceFirst("_[0-9a-f-]{36}$", ""));
    }

    public void start(Threads threads) {
        thread = threads.start("election", this::run);
    }

    /** Stops leading, and gives the Lease up so that a standby need not wait for it to run out. */
    public void release() throws InterruptedException {
        stop.countDown();
        if (thread != null) {
            thread.join(election.renewDeadline().toMillis());
        }
    }

    private void run() {
        try {
            long next;
            do {
                next = clocks.nanos() + election.retryPeriod().toNanos();
                round();
            } while (!stop.await(next - clocks.nanos(), TimeUnit.NANOSECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            leadership.end();
        }
        try {
            if (election.identity().equals(holder)) {
                read();
            }
            if (election.identity().equals(holder)) {
                write("");
            }
        } catch (ClusterException failure) {
            LOG.info("The Lease {} is left to run out. {}", election.lease(), failure.getMessage());
        }
    }

    private void round() {
        try {
            // The term counts from before the request, since the server may have stored it at any moment after.
            long asked = clocks.nanos();
            if (!leading || lease == null) {
                read();
            }
            if (isFree()) {
                write(election.identity());
                leadership.holdUntil(asked + election.renewDeadline().toNanos());
            } else {
                leadership.end();
            }
            reachedAt = asked;
            blind = false;
            health.clear(this);
        } catch (ApiFailure failure) {
            LOG.debug("No renewal in this round: {}", failure.getMessage());
            if (failure.is(ApiFailure.Meaning.CONFLICT) || failure.is(ApiFailure.Meaning.GONE)) {
                lookAgain();
            } else if (failure.code() == 404 || failure.is(ApiFailure.Meaning.INVALID)) {
                health.report(this, failure.getMessage() + " Check reckon.leader-election.namespace and lease-name.");
            } else if ((failure.code() == 0 || failure.code() == 429 || failure.code() >= 500)
                    && clocks.nanos() - reachedAt > election.renewDeadline().toNanos()) {
                // With etcd away, the server still keeps its watches open, so nothing else may notice.
                blind = true;
                health.report(
                        this,
                        "Requests to the API server fail, so this replica cannot lead. " + failure.getMessage()
                                + " Check the API server and etcd.");
            }
        } catch (JsonParseException e) {
            LOG.debug("The reply is not a Lease: {}", e.getMessage());
        }
        announce();
    }

    // Someone else wrote the Lease, or one of our lost requests did. If it is another's now, the term ends at once.
    private void lookAgain() {
        try {
            read();
            if (holder != null && !election.identity().equals(holder)) {
                leadership.end();
            }
        } catch (ClusterException | JsonParseException e) {
            LOG.debug("Cannot read the Lease again: {}", e.getMessage());
        }
    }

    private void announce() {
        boolean leads = leadership.term() != 0;
        if (leads && !leading) {
            LOG.info("This replica leads now, as {} in the Lease {}.", election.identity(), election.lease());
        } else if (leading && !leads && health.isOutage()) {
            LOG.info("This replica stands by until it can renew the Lease {}.", election.lease());
        } else if (leading && !leads) {
            LOG.warn("This replica could not keep the Lease {}, and stands by.", election.lease());
        }
        leading = leads;
        onChange.run();
    }

    private boolean isFree() {
        if (holder == null || election.identity().equals(holder)) {
            return true;
        }
        long seconds = Trees.number(
                requireNonNull(lease).tree("spec"), election.leaseDuration().toSeconds(), "leaseDurationSeconds");
        return clocks.nanos() - changedAt >= TimeUnit.SECONDS.toNanos(seconds);
    }

    private void read() {
        try {
            observe(StoredObject.of(
                    LEASES.kind(),
                    transport.send(Call.get(LEASES, election.lease()).within(timeout()))));
        } catch (ApiFailure failure) {
            if (!failure.is(ApiFailure.Meaning.GONE)) {
                throw failure;
            }
            // Deleting the Lease does not stop its holder, so another's claim still has to run out.
            if (lease == null || isFree()) {
                lease = null;
                holder = null;
            }
        }
    }

    private void write(String newHolder) {
        JsonObject object = lease == null
                ? Trees.holding("metadata", Trees.of("name", election.lease().name()))
                : lease.tree();
        Trees.ensure(object, "metadata", "annotations").addProperty(Marks.SCOPE, scope);
        JsonObject spec = Trees.ensure(object, "spec");
        String now = MICRO_TIME.format(clocks.now());
        if (!newHolder.isEmpty() && !newHolder.equals(holder)) {
            spec.addProperty("acquireTime", now);
            spec.addProperty("leaseTransitions", Trees.number(spec, -1, "leaseTransitions") + 1);
        }
        spec.addProperty("holderIdentity", newHolder);
        spec.addProperty("renewTime", now);
        spec.addProperty("leaseDurationSeconds", (election.leaseDuration().toMillis() + 999) / 1000);
        Call call = lease == null
                ? Call.create(LEASES, election.lease(), object)
                : Call.update(LEASES, election.lease(), object);
        observe(StoredObject.of(
                LEASES.kind(),
                transport.send(call.param("fieldManager", Marks.MANAGER).within(timeout()))));
    }

    private void observe(StoredObject state) {
        if (lease == null || lease.contentDigest() != state.contentDigest()) {
            changedAt = clocks.nanos();
        }
        lease = state;
        String identity = Trees.text(state.tree("spec"), "holderIdentity");
        holder = identity.isEmpty() ? null : identity;
    }

    // Short enough for a second try within the term.
    private Duration timeout() {
        return election.renewDeadline().dividedBy(3);
    }
}
