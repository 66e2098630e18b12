package dev.reckon.internal.client;

import static java.util.Objects.requireNonNull;

import dev.reckon.internal.codec.Trees;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okio.AsyncTimeout;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.jspecify.annotations.Nullable;

/**
 * Sends writes on connections of its own. OkHttp builds its whole route for each request and wakes a thread after each,
 * which is an eighth of an operator's CPU. A write needs none of that, since it is never redirected or sent again.
 */
final class DirectWrites {
    private static final Pattern IP_ADDRESS = Pattern.compile("[\\d.]+|.*:.*");
    static final int MOST_IDLE = 32;
    static final Duration LONGEST_IDLE = Duration.ofMinutes(1);
    // After this long, the server or a load balancer may have closed a connection.
    private static final long TRUSTED_IDLE = Duration.ofSeconds(10).toNanos();

    private final OkHttpClient client;
    private final Authenticator authenticator;
    private final Requests requests;
    // The last one used comes first, so that those which a burst has opened expire.
    private final Deque<Idle> idle = new ConcurrentLinkedDeque<>();

    private DirectWrites(OkHttpClient client, Authenticator authenticator, Requests requests) {
        this.client = client;
        this.authenticator = authenticator;
        this.requests = requests;
    }

    /**
     * Returns null if writes must go through the client. They must if someone else has made or changed it, if it has a
     * proxy, or if its server has a name, whose addresses OkHttp tries side by side. In a Pod, none of that is usual.
     */
    static @Nullable DirectWrites of(ApiClient client, Requests requests) {
        OkHttpClient http = client.getHttpClient();
        Authenticator authenticator = Clients.authenticatorIfUnchanged(http);
        return authenticator != null
                        && IP_ADDRESS
                                .matcher(HttpUrl.get(client.getBasePath()).host())
                                .matches()
                        && !Proxies.isUsedBy(client)
                ? new DirectWrites(http, authenticator, requests)
                : null;
    }

    /** Prepares a write, which {@link Write#send} sends. */
    Write newWrite(Call call) {
        return new Write(call);
    }

    void closeIdle() {
        for (Idle each = idle.poll(); each != null; each = idle.poll()) {
            each.exit();
            each.connection.close();
        }
    }

    private WriteConnection take(HttpUrl server) {
        for (Idle each = idle.poll(); each != null; each = idle.poll()) {
            boolean expired = each.exit();
            if (!expired && each.canReach(server)) {
                return each.connection;
            }
            each.connection.close();
        }
        return new WriteConnection(client, server);
    }

    private void release(WriteConnection connection) {
        if (connection.isClosed() || idle.size() >= MOST_IDLE) {
            connection.close();
            return;
        }
        Idle waiting = new Idle(connection);
        waiting.timeout(LONGEST_IDLE.toNanos(), TimeUnit.NANOSECONDS);
        waiting.enter();
        idle.push(waiting);
    }

    private final class Idle extends AsyncTimeout {
        final WriteConnection connection;
        final long since = System.nanoTime();

        Idle(WriteConnection connection) {
            this.connection = connection;
        }

        boolean canReach(HttpUrl server) {
            return connection.isTo(server)
                    && !connection.isClosed()
                    && (System.nanoTime() - since < TRUSTED_IDLE || !connection.isStale());
        }

        @Override
        protected void timedOut() {
            if (idle.remove(this)) {
                connection.close();
            }
        }
    }

    /** One write. It is aborted when its time is up, and any thread may do that earlier. */
    final class Write extends AsyncTimeout {
        private final Call call;
        private @Nullable WriteConnection connection;
        private boolean aborted;

        private Write(Call call) {
            this.call = call;
        }

        Reply send(Duration limit) throws IOException {
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException("interrupted");
            }
            byte[] body = Trees.bytes(requireNonNull(call.body));
            timeout(limit.toNanos(), TimeUnit.NANOSECONDS);
            enter();
            try {
                Identity used = authenticator.current();
                Reply reply = sendAs(used, body);
                Identity renewed = reply.code() == 401 ? authenticator.inPlaceOf(used) : null;
                return renewed == null ? reply : sendAs(renewed, body);
            } catch (IOException e) {
                if (!exit()) {
                    throw e;
                }
                // Whatever has silently dropped this connection may have dropped the others too.
                closeIdle();
                throw new InterruptedIOException("timeout");
            } finally {
                exit();
            }
        }

        synchronized void abort() {
            aborted = true;
            if (connection != null) {
                connection.close();
            }
        }

        synchronized boolean isAborted() {
            return aborted;
        }

        @Override
        protected void timedOut() {
            abort();
        }

        private Reply sendAs(Identity identity, byte[] body) throws IOException {
            Requests.Template template = requests.template(call);
            ClassicHttpRequest request = new BasicClassicHttpRequest(call.method, (String) null);
            request.setPath(template.pathPrefix() + call.pathAndQuery());
            request.addHeader("Host", template.host());
            template.request().headers().forEach(header -> request.setHeader(header.getFirst(), header.getSecond()));
            request.setHeader("Accept", call.accept());
            request.setHeader("Content-Type", call.contentType);
            request.addHeader("Content-Length", body.length);
            authenticator.sign(identity, request::setHeader, request::addHeader);
            request.setEntity(new ByteArrayEntity(body, null));
            WriteConnection taken = take(template.request().url());
            try {
                use(taken);
                return taken.exchange(request);
            } finally {
                use(null);
                release(taken);
            }
        }

        private synchronized void use(@Nullable WriteConnection taken) {
            connection = taken;
            if (aborted) {
                abort();
            }
        }
    }
}
