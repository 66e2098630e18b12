package dev.reckon.internal.client;

import dev.reckon.internal.spec.InvalidSetupException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import okhttp3.Interceptor;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Puts an identity on each request, and gets a new one when it runs out or is refused. */
final class Authenticator implements Interceptor {
    // A source that keeps giving a refused identity is asked no more often than this.
    private static final long PATIENCE = Duration.ofSeconds(1).toNanos();

    private final Identity.Source source;
    private final Map<String, List<String>> impersonation;
    private final TlsSockets sockets;
    private final ReentrantLock lock = new ReentrantLock();
    private volatile Identity identity;
    private long askedAt = System.nanoTime() - PATIENCE;

    Authenticator(Identity.Source source, Map<String, List<String>> impersonation, TlsSockets sockets)
            throws IOException {
        this.source = source;
        this.impersonation = impersonation;
        this.sockets = sockets;
        this.identity = source.get();
        sockets.present(identity.certificate());
    }

    @Override
    public Response intercept(Chain chain) throws IOException {
        Identity used = current();
        Response response = proceed(chain, used);
        Identity renewed = response.code() == 401 ? inPlaceOf(used) : null;
        if (renewed == null) {
            return response;
        }
        response.close();
        return proceed(chain, renewed);
    }

    private Identity current() {
        Identity known = identity;
        return Instant.now().isBefore(known.refreshAt()) ? known : renew(known);
    }

    /**
     * Returns another identity for one that got a 401, or null if there is none. The server did nothing with a request
     * that it could not authenticate, so even a write may be repeated.
     */
    private @Nullable Identity inPlaceOf(Identity refused) {
        Identity renewed = renew(refused);
        boolean same = renewed.authorization().equals(refused.authorization())
                && Objects.equals(renewed.certificate(), refused.certificate());
        return same ? null : renewed;
    }

    private Identity renew(Identity old) {
        lock.lock();
        try {
            if (identity.equals(old) && System.nanoTime() - askedAt >= PATIENCE) {
                try {
                    Identity renewed = source.get();
                    sockets.present(renewed.certificate());
                    identity = renewed;
                } catch (IOException
                        | InvalidSetupException e) { // The old one may still do. If not, the 401 is reported.
                    LoggerFactory.getLogger(Authenticator.class)
                            .debug("Cannot renew the credentials: {}", e.getMessage());
                }
                askedAt = System.nanoTime();
            }
            return identity;
        } finally {
            lock.unlock();
        }
    }

    private Response proceed(Chain chain, Identity with) throws IOException {
        Request.Builder request = chain.request().newBuilder();
        if (!with.authorization().isEmpty()) {
            request.header("Authorization", with.authorization());
        }
        impersonation.forEach((header, values) -> values.forEach(value -> request.addHeader(header, value)));
        return chain.proceed(request.build());
    }
}
