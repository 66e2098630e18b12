package dev.reckon.internal.client;

import com.google.gson.JsonParseException;
import dev.reckon.Ref;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.observe.History;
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
import okhttp3.OkHttpClient;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Sends requests with the credentials of an {@link ApiClient}, which it never changes. */
public final class ApiTransport {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);
    private static final int MOST_ATTEMPTS = 5;

    private final Requests builder;
    private final OkHttpClient requests;
    private final OkHttpClient watches;
    private final History ledger;
    private final ApiHealth health;
    private final Map<Call, okhttp3.Call> inFlight = new ConcurrentHashMap<>();

    public ApiTransport(ApiClient client, Settings settings, Clocks clocks, History ledger) {
        this.builder = new Requests(client, clocks);
        this.ledger = ledger;
        this.health = new ApiHealth(clocks, client.getBasePath());
        // The pings find a dead HTTP/2 connection, on which a reopened watch would be just as silent.
        OkHttpClient.Builder shared = client.getHttpClient().newBuilder().pingInterval(Duration.ofSeconds(15));
        this.watches = shared.callTimeout(Duration.ZERO)
                .readTimeout(settings.watchTimeout())
                .build();
        this.requests = shared.callTimeout(settings.requestTimeout())
                .readTimeout(Duration.ZERO)
                .writeTimeout(Duration.ZERO)
                .build();
    }

    public ApiHealth health() {
        return health;
    }

    /**
     * Returns the reply's body. It waits out a short {@code Retry-After} of a 429 itself.
     *
     * @throws ApiFailure for any other outcome than success
     */
    public Span send(Call call) {
        for (int attempt = 1; ; attempt++) {
            try {
                return sendOnce(call);
            } catch (ApiFailure failure) {
                boolean patient = call.deadline == null && attempt < MOST_ATTEMPTS;
                if (failure.code() != 429 || !patient || failure.retryAfter().compareTo(LONGEST_WAIT) > 0) {
                    throw failure;
                }
                pause(failure.retryAfter());
            }
        }
    }

    /** Returns an object as it is now, or null if there is none. */
    public @Nullable StoredObject get(Resource resource, Ref ref) {
        try {
            return StoredObject.of(resource.kind(), send(Call.get(resource, ref)));
        } catch (ApiFailure failure) {
            if (failure.is(ApiFailure.Meaning.GONE)) {
                return null;
            }
            throw failure;
        }
    }

    /** Lists consistently, which a request with no version does, and in pages. */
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

    /** All objects of a scope at one version. */
    public record Listing(List<StoredObject> items, String version) {}

    /** Prepares a watch. It is sent by the first read, and can be closed from another thread at any time. */
    public WatchStream watch(Resource resource, Scope scope, String version) {
        Call call = Call.watch(resource, scope)
                .param("resourceVersion", version)
                .param("allowWatchBookmarks", "true")
                .param(
                        "timeoutSeconds",
                        String.valueOf(ThreadLocalRandom.current().nextInt(600, 1200)));
        return new WatchStream(this, resource.kind(), call, watches.newCall(builder.of(call)));
    }

    /**
     * Breaks off the requests whose fence has closed since they began, as one that is stalled might land much later.
     */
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

    /** Sleeps between attempts. An interrupt means that the caller is being stopped. */
    public static void pause(Duration delay) {
        try {
            TimeUnit.NANOSECONDS.sleep(delay.toNanos());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Fence.Closed("The thread was interrupted while it waited to send a request again.");
        }
    }

    /** Returns a successful response, still open. */
    Response open(Call call, okhttp3.Call http) {
        ApiFailure failure;
        try {
            Response response = http.execute();
            if (response.isSuccessful()) {
                succeeded(call, response.code());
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
            failure = ApiFailure.unanswered(call, e);
        }
        failed(call, failure);
        throw failure;
    }

    private Listing list(Resource resource, Scope scope, String limit) {
        List<StoredObject> items = new ArrayList<>();
        String token = "";
        while (true) {
            Map<String, Span> page = send(Call.list(resource, scope)
                            .param("limit", limit)
                            .param("continue", token))
                    .members();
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

    private void succeeded(Call call, int code) {
        ledger.meters().request(call.verb, code);
        health.answered();
        if (health.hasProblems()) {
            health.clear(call.permission());
        }
    }

    private void failed(Call call, ApiFailure failure) {
        ledger.meters().request(call.verb, failure.code());
        if (call.optional) {
            return;
        } else if (failure.code() == 0 || failure.code() == 502 || failure.code() == 503) {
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
