package dev.reckon.internal.client;

import com.google.gson.JsonParseException;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Clocks;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import okhttp3.internal.http2.ConnectionShutdownException;
import okhttp3.internal.http2.ErrorCode;
import okhttp3.internal.http2.StreamResetException;

/** Sends requests with the credentials of an {@link ApiClient}, which it never changes. */
public final class HttpTransport implements ApiTransport {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);
    private static final int MOST_ATTEMPTS = 5;

    /** HTTP/2 says that the server has done nothing with a request, as after a GOAWAY. */
    private static final class Unprocessed extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Unprocessed() {
            super(null, null, false, false);
        }
    }

    private final Requests builder;
    private final OkHttpClient requests;
    private final OkHttpClient watches;
    private final RequestListener listener;
    private final ApiHealth health;
    final Heartbeat heartbeat;
    private final Warnings warnings = new Warnings();
    private final Map<Call, okhttp3.Call> inFlight = new ConcurrentHashMap<>();

    public HttpTransport(
            ApiClient client, Settings settings, Clocks clocks, ApiHealth health, RequestListener listener) {
        this.builder = new Requests(client, clocks);
        this.listener = listener;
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
        this.requests = client.getHttpClient()
                .newBuilder()
                .pingInterval(Duration.ofSeconds(15))
                .callTimeout(settings.requestTimeout())
                .readTimeout(Duration.ZERO)
                .writeTimeout(Duration.ZERO)
                .build();
    }

    ApiHealth health() {
        return health;
    }

    /** Waits out a short {@code Retry-After} of a 429 itself. */
    @Override
    public Span send(Call call) {
        warnings.prepare(call);
        for (int attempt = 1; ; attempt++) {
            try {
                return sendOnce(call);
            } catch (Unprocessed turnedAway) {
                if (attempt == MOST_ATTEMPTS) {
                    throw new ApiFailure(
                            0,
                            ApiFailure.Meaning.OTHER,
                            call.action(),
                            "the API server keeps closing its connections.");
                }
            } catch (ApiFailure failure) {
                boolean patient = call.deadline == null && attempt < MOST_ATTEMPTS;
                if (failure.code() != 429 || !patient || failure.retryAfter().compareTo(LONGEST_WAIT) > 0) {
                    throw failure;
                }
                Fence.sleep(failure.retryAfter());
            }
        }
    }

    /** A request with no version is consistent. It is read in pages. */
    @Override
    public Listing list(Resource resource, Scope scope) {
        try {
            return list(resource, scope, "500");
        } catch (ApiFailure failure) {
            if (failure.code() != 410) {
                throw failure;
            }
            // The page token expired, and a second paged list might be just as slow.
            return list(resource, scope, "");
        }
    }

    @Override
    public WatchStream watch(Resource resource, Scope scope, String version) {
        Call call = Call.watch(resource, scope)
                .param("resourceVersion", version)
                .param("allowWatchBookmarks", "true")
                .param(
                        "timeoutSeconds",
                        String.valueOf(ThreadLocalRandom.current().nextInt(600, 1200)));
        return new HttpWatch(this, resource.kind(), call, watches.newCall(builder.of(call)));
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
        ApiFailure failure;
        try {
            Response response = http.execute();
            if (response.isSuccessful()) {
                succeeded(call, response.code());
                warnings.heard(call, response.headers("Warning"));
                return response;
            }
            try (response) {
                failure = ApiFailure.refused(
                        call,
                        response.code(),
                        response.header("Retry-After"),
                        response.body().bytes());
            }
        } catch (IOException e) {
            if (!call.verb.equals("watch")
                    && (e instanceof ConnectionShutdownException
                            || (e instanceof StreamResetException reset
                                    && reset.errorCode == ErrorCode.REFUSED_STREAM))) {
                throw new Unprocessed();
            }
            failure = ApiFailure.unanswered(call, e);
        }
        failed(call, failure);
        throw failure;
    }

    private Listing list(Resource resource, Scope scope, String limit) {
        List<StoredObject> items = new ArrayList<>();
        String token = "";
        while (true) {
            Map<String, Span> page =
                    send(Call.list(resource, scope).param("limit", limit).param("continue", token), Span::members);
            if (!page.containsKey("metadata")) {
                throw new JsonParseException("the reply is not a list");
            }
            for (Span item : Span.elementsOf(page.get("items"))) {
                items.add(StoredObject.of(resource.kind(), item));
            }
            Map<String, Span> metadata = Span.membersOf(page.get("metadata"));
            token = Span.textOf(metadata.get("continue"));
            if (token.isEmpty()) {
                return new Listing(items, Span.textOf(metadata.get("resourceVersion")));
            }
        }
    }

    private Span sendOnce(Call call) {
        okhttp3.Call http = requests.newCall(builder.of(call));
        if (call.deadline != null) {
            http.timeout().timeout(call.deadline.toNanos(), TimeUnit.NANOSECONDS);
        }
        call.fence.check();
        inFlight.put(call, http);
        try (Response response = open(call, http)) {
            return Span.of(response.body().bytes());
        } catch (IOException e) {
            throw ApiFailure.unanswered(call, e);
        } finally {
            inFlight.remove(call);
        }
    }

    private boolean isAnswering() {
        try {
            sendOnce(Call.version().within(Heartbeat.PATIENCE));
            return true;
        } catch (ApiFailure | Unprocessed e) {
            // The other idle connections may be just as dead, although a new one would get through.
            requests.connectionPool().evictAll();
            return e instanceof ApiFailure failure && failure.code() != 0;
        }
    }

    /** Tells an outage from the failure of one aggregated API. */
    private boolean isServerReady() {
        try {
            sendOnce(Call.readiness().optional().within(Duration.ofSeconds(2)));
            return true;
        } catch (ApiFailure | Unprocessed e) {
            return false;
        }
    }

    private void succeeded(Call call, int code) {
        listener.request(call.verb, code);
        health.answered();
        if (health.hasProblems()) {
            health.clear(call.permission());
        }
    }

    private void failed(Call call, ApiFailure failure) {
        listener.request(call.verb, failure.code());
        if (call.optional) {
            return;
        } else if (failure.code() == 0
                || ((failure.code() == 502 || failure.code() == 503) && !(call.mayBeAggregated() && isServerReady()))) {
            health.unanswered(failure);
            return;
        }
        health.answered();
        // An informer reports its own lists and watches.
        boolean own = call.verb.equals("list") || call.verb.equals("watch") || call.resource == null;
        if (!own && (failure.is(ApiFailure.Meaning.DENIED) || failure.code() == 401)) {
            health.report(call.permission(), failure.getMessage());
        }
    }
}
