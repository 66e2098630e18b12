package dev.reckon.internal.remote;

import dev.reckon.ClusterException;
import dev.reckon.Ref;
import dev.reckon.internal.client.ApiHealth;
import dev.reckon.internal.client.Call;
import dev.reckon.internal.client.HttpTransport;
import dev.reckon.internal.client.Resource;
import dev.reckon.internal.client.SharedConnections;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.runtime.Engine;
import dev.reckon.internal.support.Clocks;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.models.V1Namespace;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import okhttp3.Interceptor;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * One unbroken time in which a cluster answers to a kubeconfig. When that ends, all that is known of the cluster goes
 * with it: nothing stale is read, no watch keeps trying, and the next session finds out anew which cluster it is.
 */
final class Session {
    static final Ref KUBE_SYSTEM = new Ref("", "kube-system");
    static final KindId NAMESPACE = KindId.of(V1Namespace.class);
    private static final Resource NAMESPACES = Resource.builtIn(V1Namespace.class);
    private static final long STALL = Duration.ofSeconds(1).toNanos();

    // For some time after a request has failed slowly, only a few passes may wait for the cluster.
    private static final long WARINESS = Duration.ofMinutes(2).toNanos();
    private static final int MOST_HANGING = 8;

    final KubeCluster cluster;
    private final HttpTransport transport;
    private final Clocks clocks;
    private final AtomicInteger waiting = new AtomicInteger();
    private volatile long lastProgress;
    private volatile long waryUntil;
    private volatile boolean failed;
    private volatile boolean closed;
    private volatile WatchClients.@Nullable Route route;

    /** Sends nothing yet. */
    Session(String name, SecretKubeconfig config, Engine engine, WatchClients watches) {
        this.clocks = engine.cluster().clocks();
        ApiClient client = config.client();
        client.setHttpClient(
                client.getHttpClient().newBuilder().addInterceptor(this::follow).build());
        ApiHealth health = ApiHealth.ofAnotherCluster(clocks, config.address());
        this.transport = new HttpTransport(
                client,
                engine.settings(),
                clocks,
                SharedConnections.lent(client, watches.readers, tls -> {
                    WatchClients.Route found = watches.route(config.server(), config.tlsIdentity(), tls);
                    route = found;
                    return found.client;
                }),
                health,
                (verb, code) -> {
                    if (code == 0 || code == 401 || code == 502 || code == 503) {
                        failed = true;
                    }
                });
        this.cluster = engine.cluster().another(name, transport, health, engine.settings(), engine.threads());
        cluster.caches().start();
    }

    /**
     * Asks the server for the UID of its {@code kube-system}, which takes its storage too. It throws if it does not
     * give one.
     */
    String identify(Duration patience) {
        String uid = transport.send(
                Call.get(NAMESPACES, KUBE_SYSTEM).optional().within(patience),
                reply -> StoredObject.of(NAMESPACE, reply).uid());
        if (!uid.matches("[\\w-]{1,64}")) {
            throw new ClusterException(0, "Its namespace kube-system has no UID, so the server is no Kubernetes.");
        }
        return uid;
    }

    /** Returns whether the server has to be asked if it is still there, since a request has failed or takes long. */
    boolean takeDoubt() {
        boolean doubt = failed || (waiting.get() > 0 && clocks.nanos() - lastProgress > STALL);
        if (doubt) {
            failed = false;
        }
        return doubt;
    }

    /** Ends its watches and its requests, and refuses further ones. */
    void close() {
        closed = true;
        cluster.caches().stop();
        transport.disconnect();
        if (route != null) {
            route = null;
        }
    }

    private Response follow(Interceptor.Chain chain) throws IOException {
        if (closed) {
            throw new ConnectException("the connection has been given up");
        }
        long began = clocks.nanos();
        // A server may answer the probe, and still let all writes hang on a dead webhook.
        if (began < waryUntil
                && waiting.get() >= MOST_HANGING
                && !chain.request().url().encodedPath().endsWith("/namespaces/kube-system")) {
            throw new ConnectException("other requests to it hang");
        }
        if (waiting.getAndIncrement() == 0) {
            lastProgress = began;
        }
        boolean answered = false;
        try {
            Response response = chain.proceed(chain.request());
            answered = response.code() < 500;
            return response;
        } finally {
            if (!answered && clocks.nanos() - began > Connection.PATIENCE.toNanos()) {
                waryUntil = clocks.nanos() + WARINESS;
            }
            waiting.decrementAndGet();
            lastProgress = clocks.nanos();
        }
    }
}
