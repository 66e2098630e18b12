package dev.reckon.internal.client;

import dev.reckon.internal.support.Clocks;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import okhttp3.HttpUrl;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;

/**
 * Turns calls into HTTP requests with an {@link ApiClient}'s address and credentials. The client's own builder parses
 * the whole URL three times, which was an eighth of all the work of a pass, so it is asked only for a template.
 */
final class Requests {
    private static final String[] AUTHENTICATIONS = {"BearerToken"};
    // A token that is set on the client later takes effect within this time.
    private static final long TEMPLATE_LIFETIME = Duration.ofSeconds(1).toNanos();

    /** A request for the server's root. */
    private record Template(Request request, String pathPrefix, long madeAt) {}

    private final ApiClient client;
    private final Clocks clocks;
    private volatile @Nullable Template template;

    Requests(ApiClient client, Clocks clocks) {
        this.client = client;
        this.clocks = clocks;
    }

    Request of(Call call) {
        Template known = template(call);
        HttpUrl.Builder url = known.request()
                .url()
                .newBuilder()
                .encodedPath(known.pathPrefix().concat(call.path()));
        call.query.forEach(url::addQueryParameter);
        return known.request()
                .newBuilder()
                .header("Accept", call.accept())
                .url(url.build())
                .method(call.method, call.body == null ? null : new JsonBody(call.contentType, call.body))
                .build();
    }

    private Template template(Call call) {
        Template known = template;
        return known == null || clocks.nanos() - known.madeAt() > TEMPLATE_LIFETIME ? renew(call) : known;
    }

    private Template renew(Call call) {
        try {
            Request request = client.buildRequest(
                    null,
                    "/",
                    "GET",
                    List.of(),
                    List.of(),
                    null,
                    new HashMap<>(),
                    new HashMap<>(),
                    Map.of(),
                    AUTHENTICATIONS,
                    null);
            String path = request.url().encodedPath();
            Template renewed = new Template(request, path.substring(0, path.length() - 1), clocks.nanos());

            template = renewed;
            return renewed;
        } catch (ApiException e) {
            throw new ApiFailure(0, ApiFailure.Meaning.OTHER, call.action(), String.valueOf(e.getMessage()));
        }
    }
}
