package dev.reckon.internal.plan;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import dev.reckon.internal.codec.Trees;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.Buffer;

/** Makes every write of an {@link ApiClient} a dry run, and refuses the requests that have none. */
public final class DryRunGuard implements Interceptor {
    private static final Pattern API = Pattern.compile(".*/apis?/.+");
    // These lead into a container or to another server, which know nothing of dry runs.
    private static final Pattern TUNNEL = Pattern.compile(
            ".*/api/v1/(namespaces/[^/]+/)?(pods|services|nodes)/[^/]+/(exec|attach|portforward|proxy)(/.*)?");

    /** A request that its sender meant for real. */
    public record Caught(String method, String path) {}

    private final Queue<Caught> caught = new ConcurrentLinkedQueue<>();

    private DryRunGuard() {}

    /** Returns the client's guard, which it gets now unless it has one. */
    public static DryRunGuard on(ApiClient client) {
        for (Interceptor each : client.getHttpClient().interceptors()) {
            if (each instanceof DryRunGuard guard) {
                return guard;
            }
        }
        DryRunGuard guard = new DryRunGuard();
        client.setHttpClient(
                client.getHttpClient().newBuilder().addInterceptor(guard).build());
        return guard;
    }

    public List<Caught> caught() {
        return List.copyOf(caught);
    }

    @Override
    public Response intercept(Chain chain) throws IOException {
        Request request = chain.request();
        String path = "/" + String.join("/", request.url().pathSegments());
        if (request.method().equals("GET") && request.header("Upgrade") == null) {
            return chain.proceed(request);
        }
        if (!"All".equals(request.url().queryParameter("dryRun"))) {
            caught.add(new Caught(request.method(), path));
        }
        if (!API.matcher(path).matches() || TUNNEL.matcher(path).matches() || request.header("Upgrade") != null) {
            throw refusal(request);
        }
        Request.Builder dry = request.newBuilder()
                .url(request.url()
                        .newBuilder()
                        .setQueryParameter("dryRun", "All")
                        .build());
        RequestBody body = request.body();
        return chain.proceed(
                (request.method().equals("DELETE") && body != null ? dry.delete(dryOptions(request, body)) : dry)
                        .build());
    }

    /** If a deletion has a body, the server reads its options from there and ignores the query. */
    private static RequestBody dryOptions(Request request, RequestBody body) throws IOException {
        Buffer sent = new Buffer();
        body.writeTo(sent);
        try {
            JsonObject options = sent.size() == 0 ? new JsonObject() : Trees.object(Trees.parse(sent.readUtf8()));
            options.add("dryRun", Trees.strings(List.of("All")));
            return RequestBody.create(Trees.bytes(options), MediaType.get("application/json"));
        } catch (JsonParseException notJson) {
            throw refusal(request);
        }
    }

    private static IOException refusal(Request request) {
        return new IOException("This is a plan, and " + request.method() + " "
                + request.url().encodedPath() + " has no dry run. Ask Pass.isPlan before such a call.");
    }
}
