package dev.reckon.internal.client;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonParseException;
import dev.reckon.Ref;
import dev.reckon.internal.codec.ListReader;
import dev.reckon.internal.codec.ReplySize;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.support.GuardedObservation;
import dev.reckon.internal.support.Threads;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Response;
import okhttp3.ResponseBody;
import org.jspecify.annotations.Nullable;

/** Sends requests with the credentials of an {@link ApiClient}, which it never changes. */
public final class HttpTransport implements ApiTransport {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);
    private static final int MOST_ATTEMPTS = 5;
    private static final int MOST_IDLE = 32;

    private interface BodyReader<T> {
        T read(ResponseBody body) throws IOException;
    }

    private final Requests builder;
    private final OkHttpClient requests;
    private final OkHttpClient watches;
    private final OkHttpClient sharedWatches;
    private final @Nullable SharedConnections shared;
    private final Duration watchTimeout;
    private final Outcomes outcomes;
    private final ApiHealth health;
    final Heartbeat heartbeat;
    private final Warnings warnings = new Warnings();

    private final Map<Call, okhttp3.Call> inFlight = new ConcurrentHashMap<>();

    public HttpTransport(
            ApiClient client,
            Settings settings,
            Clocks clocks,
            Threads threads,
            ApiHealth health,
            RequestListener listener) {
        this(client, settings, clocks, SharedConnections.of(client, threads), health, listener);
    }

    /** @param shared null if every watch has to keep a thread */
    public HttpTransport(
            ApiClient client,
            Settings settings,
            Clocks clocks,
            @Nullable SharedConnections shared,
            ApiHealth health,
            RequestListener listener) {
        this.builder = new Requests(client, clocks);
        this.outcomes = new Outcomes(listener, health, this::isServerReady);
        this.health = health;
        this.heartbeat = new Heartbeat(health, this::isAnswering);
        // The pings find a dead HTTP/2 connection, on which a reopened watch would be just as silent.
        this.watches = client.getHttpClient()
                .newBuilder()
                .pingInterval(Heartbeat.PING_EVERY)
                .connectionPool(new ConnectionPool())
                .callTimeout(Duration.ZERO)
                .readTimeout(settings.watchTimeout())
                .build();
        this.sharedWatches =
                watches.newBuilder().addInterceptor(SharedWatch::send).build();
        this.shared = shared;
        this.watchTimeout = settings.watchTimeout();

        // HTTP/2 costs both ends a hand-over between threads for each frame. Each request at a time takes a connection.
        this.requests = client.getHttpClient()
                .newBuilder()
                .protocols(List.of(Protocol.HTTP_1_1))
                .connectionPool(new ConnectionPool(MOST_IDLE, 1, TimeUnit.MINUTES))
                .callTimeout(settings.requestTimeout())
                .readTimeout(Duration.ZERO)
                .writeTimeout(Duration.ZERO)
                .build();
    }

    @Override
    public Span send(Call call) {
        return exchange(call, body -> Span.of(whole(body)));
    }

    /** A request with no version is consistent. It is read in pages. */
    @Override
    public Listing list(Resource resource, Scope scope, Function<StoredObject, @Nullable StoredObject> keep) {
        try {
            return list(resource, scope, keep, "500");
        } catch (ApiFailure failure) {
            if (failure.code() != 410) {
                throw failure;
            }
            // The page token expired, and a second paged list might be just as slow.
            return list(resource, scope, keep, "");
        }
    }

    @Override
    public WatchStream watch(Resource resource, Scope scope, String version, boolean dedicated) {
        Call call = Call.watch(resource, scope)
                .param("resourceVersion", version)
                .param("allowWatchBookmarks", "true")
                .param(
                        "timeoutSeconds",
                        String.valueOf(ThreadLocalRandom.current().nextInt(600, 1200)));
        WatchLines lines = new WatchLines(resource.kind(), call, health);
        return dedicated
                ? new DedicatedWatch(this, lines, watches.newCall(builder.of(call)))
                : new SharedWatch(this, requireNonNull(shared), lines, sharedWatches, builder.of(call), watchTimeout);
    }

    /** The server replays what it has on a watch, and reports a version that is too old as an event too. */
    @Override
    public boolean isUnchangedSince(Resource resource, Ref ref, String version) {
        Call call = Call.watch(resource, new Scope(ref.namespace(), LabelSelector.ALL, ref.name()))
                .param("resourceVersion", version)
                .param("timeoutSeconds", "1");
        try {
            // With no version or with 0, a watch starts at the present.
            return version.matches("[1-9]\\d*")
                    && exchange(call, body -> body.source().exhausted());
        } catch (ApiFailure failure) {
            if (failure.is(ApiFailure.Meaning.EXPIRED)) {
                return false;
            }
            throw failure;
        }
    }

    @Override
    public int dedicatedWatches() {
        return shared == null ? Integer.MAX_VALUE : shared.dedicated;
    }

    /** Ends the requests that are under way, and closes the connections that are idle. */
    public void disconnect() {
        requests.dispatcher().cancelAll();
        requests.connectionPool().evictAll();
        watches.connectionPool().evictAll();
    }

    @Override
    public void cancelFenced() {
        inFlight.forEach((call, http) -> {
            try {
                call.fence.check();
            } catch (Fence.Closed closed) {
                call.optional();
                http.cancel();
            }
        });
    }

    @Override
    public void checkContact() {
        heartbeat.check();
    }

    /** Returns a successful response, still open. */
    Response open(Call call, okhttp3.Call http) {
        Response response;
        byte[] refusal;
        try {
            response = http.execute();
            refusal = response.isSuccessful() ? new byte[0] : whole(response.body());
        } catch (IOException e) {
            throw unanswered(call, e, http.isCanceled());
        }
        if (!response.isSuccessful()) {
            ApiFailure failure = ApiFailure.refused(call, response.code(), response.header("Retry-After"), refusal);
            outcomes.failed(call, failure);
            throw failure;
        }
        outcomes.succeeded(call, response.code());
        warnings.heard(call, response.headers("Warning"));
        return response;
    }

    private ApiFailure unanswered(Call call, IOException cause, boolean cancelled) {
        if (!cancelled) {
            // A server that has gone has left all idle connections dead, and a write would fail on each in turn.
            requests.connectionPool().evictAll();
        }
        ApiFailure failure = ApiFailure.unanswered(call, cause);
        outcomes.failed(call, failure);
        return failure;
    }

    private Listing list(
            Resource resource, Scope scope, Function<StoredObject, @Nullable StoredObject> keep, String limit) {
        List<StoredObject> items = new ArrayList<>();
        Consumer<Span> reader = item -> Optional.ofNullable(keep.apply(StoredObject.of(resource.kind(), item)))
                .ifPresent(items::add);
        String token = "";
        while (true) {
            Call call = Call.list(resource, scope).param("limit", limit).param("continue", token);
            Map<String, Span> page;
            try {
                page = exchange(call, body -> ListReader.read(body.byteStream(), reader));
            } catch (JsonParseException e) {
                throw ApiFailure.garbled(call);
            }
            if (!page.containsKey("metadata")) {
                throw new JsonParseException("the reply is not a list");
            }
            Map<String, Span> metadata = Span.membersOf(page.get("metadata"));
            token = Span.textOf(metadata.get("continue"));
            if (token.isEmpty()) {
                return new Listing(items, Span.textOf(metadata.get("resourceVersion")));
            }
        }
    }

    /** Waits out a short {@code Retry-After} of a 429 itself. */
    private <T> T exchange(Call call, BodyReader<T> reader) {

        for (int attempt = 1; ; attempt++) {
            try {
                return sendOnce(call, reader);
            } catch (ApiFailure failure) {
                boolean patient = call.deadline == null && !call.isEviction() && attempt < MOST_ATTEMPTS;
                if (failure.code() != 429 || !patient || failure.retryAfter().compareTo(LONGEST_WAIT) > 0) {
                    throw failure;
                }
                Fence.sleep(failure.retryAfter());
            }
        }
    }

    private <T> T sendOnce(Call call, BodyReader<T> reader) {
        okhttp3.Call http = requests.newCall(builder.of(call));
        if (call.deadline != null) {
            http.timeout().timeout(call.deadline.toNanos(), TimeUnit.NANOSECONDS);
        }
        call.fence.check();
        inFlight.put(call, http);
        GuardedObservation observation = outcomes.listener().observe(call.verb, call::action);
        int code = 0;
        try (Response response = open(call, http)) {
            T reply = reader.read(response.body());
            code = response.code();
            return reply;
        } catch (ApiFailure failure) {
            code = failure.code();
            throw failure;
        } catch (IOException e) {
            throw ApiFailure.unanswered(call, e);
        } finally {
            inFlight.remove(call);
            // Without the failure, whose text may quote a secret that only the pass can redact.
            observation.stop("code", String.valueOf(code), null);
        }
    }

    private boolean isAnswering() {
        try {
            sendOnce(Call.version().within(Heartbeat.PATIENCE), HttpTransport::whole);
            return true;
        } catch (ApiFailure failure) {
            // A time limit cancels the call, and the other idle connections may be just as dead.
            requests.connectionPool().evictAll();
            return failure.code() != 0;
        }
    }

    private boolean isServerReady() {
        try {
            sendOnce(Call.readiness().optional().within(Duration.ofSeconds(2)), HttpTransport::whole);
            return true;
        } catch (ApiFailure e) {
            return false;
        }
    }

    private static byte[] whole(ResponseBody body) throws IOException {
        try (body) {
            return ReplySize.read(body.byteStream());
        }
    }
}
