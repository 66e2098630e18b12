package dev.reckon.internal.client;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.ReentrantLock;
import okhttp3.Interceptor;
import okhttp3.Response;
import org.slf4j.LoggerFactory;

/** Puts a token on each request, and gets a new one when it runs out or is refused. */
final class BearerToken implements Interceptor {
    /** A token, and when to ask for the next. */
    record Issued(String token, Instant refreshAt) {
        @Override
        public String toString() {
            return "a token until " + refreshAt;
        }
    }

    /** Where tokens come from. */
    interface Source {
        Issued get() throws IOException;
    }

    // A source that keeps giving a refused token is asked no more often than this.
    private static final long PATIENCE = Duration.ofSeconds(1).toNanos();

    private final Source source;
    private final ReentrantLock lock = new ReentrantLock();
    private volatile Issued issued;
    private long askedAt = System.nanoTime() - PATIENCE;

    BearerToken(Source source, Issued first) {
        this.source = source;
        this.issued = first;
    }

    /** Reads a file again every minute, which is how often Kubernetes expects it of a projected token. */
    static Source file(Path path) {
        return () -> issue(Files.readString(path), Instant.now().plusSeconds(60));
    }

    static Issued issue(String token, Instant refreshAt) throws IOException {
        // Checked here, because OkHttp's own complaint could quote it.
        if (!token.strip().matches("[\\x21-\\x7e]+")) {
            throw new IOException("the token is empty, or has characters that no token has");
        }
        return new Issued(token.strip(), refreshAt);
    }

    @Override
    public Response intercept(Chain chain) throws IOException {
        Issued used = issued;
        used = Instant.now().isBefore(used.refreshAt()) ? used : renew(used);
        Response response = proceed(chain, used);
        Issued renewed = response.code() == 401 ? renew(used) : used;
        if (renewed.token().equals(used.token())) {
            return response;
        }
        // The server did nothing with a request that it could not authenticate, so even a write may be repeated.
        response.close();
        return proceed(chain, renewed);
    }

    private Issued renew(Issued old) {
        lock.lock();
        try {
            if (issued.equals(old) && System.nanoTime() - askedAt >= PATIENCE) {
                try {
                    issued = source.get();
                } catch (IOException e) {
                    // The old token may still do. If not, the 401 is reported.
                    LoggerFactory.getLogger(BearerToken.class).debug("Cannot renew the token: {}", e.getMessage());
                }
                askedAt = System.nanoTime();
            }
            return issued;
        } finally {
            lock.unlock();
        }
    }

    private static Response proceed(Chain chain, Issued with) throws IOException {
        return chain.proceed(chain.request()
                .newBuilder()
                .header("Authorization", "Bearer " + with.token())
                .build());
    }
}
