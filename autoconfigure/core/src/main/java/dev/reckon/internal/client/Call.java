package dev.reckon.internal.client;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.BuiltInKinds;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.Redactor;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request, to be built up and handed to {@link ApiTransport}. */
public final class Call {
    private static final String APPLY = "application/apply-patch+yaml";
    private static final String EVICTION = "/eviction";

    final String verb;
    final String method;
    final @Nullable Resource resource;
    final Ref ref;
    final Map<String, String> query = new LinkedHashMap<>();
    String subresource = "";
    String contentType = "application/json";

    @Nullable
    JsonObject body;

    Fence fence = Fence.OPEN;

    @Nullable
    Duration deadline;

    volatile boolean optional;
    List<String> warnings = List.of();
    private final String path;

    private Call(String verb, String method, @Nullable Resource resource, Ref ref, String path) {
        this.verb = verb;
        this.method = method;
        this.resource = resource;
        this.ref = ref;
        this.path = path;
    }

    static Call discover(KindId kind) {
        return new Call("discover", "GET", null, new Ref("", ""), Resource.root(kind));
    }

    static Call versionsOf(String group) {
        return new Call("discover", "GET", null, new Ref("", ""), "/apis/" + group);
    }

    /** Asks for the schemas of a group's version, which every account may read. */
    public static Call schemas(KindId kind) {
        return new Call("get", "GET", null, new Ref("", ""), "/openapi/v3" + Resource.root(kind));
    }

    /** Everyone may read this, and it costs the server nothing. */
    static Call version() {
        return new Call("get", "GET", null, new Ref("", ""), "/version");
    }

    static Call readiness() {
        return new Call("get", "GET", null, new Ref("", ""), "/readyz");
    }

    public static Call get(Resource resource, Ref ref) {
        return named("get", "GET", resource, ref);
    }

    public static Call list(Resource resource, Scope scope) {
        return collection("list", resource, scope);
    }

    static Call watch(Resource resource, Scope scope) {
        return collection("watch", resource, scope).param("watch", "true");
    }

    public static Call create(Resource resource, Ref ref, JsonObject object) {
        return new Call("create", "POST", resource, ref, resource.path(new Ref(ref.namespace(), ""))).body(object);
    }

    public static Call update(Resource resource, Ref ref, JsonObject object) {
        return named("update", "PUT", resource, ref).body(object);
    }

    public static Call patch(Resource resource, Ref ref, JsonObject patch) {
        Call call = named("patch", "PATCH", resource, ref).body(patch);
        call.contentType = "application/merge-patch+json";
        return call;
    }

    public static Call apply(Resource resource, Ref ref, JsonObject intent) {
        Call call = named("patch", "PATCH", resource, ref).body(intent).param("force", "true");
        call.contentType = APPLY;
        return call;
    }

    public static Call delete(Resource resource, Ref ref, JsonObject options) {
        return named("delete", "DELETE", resource, ref).body(options);
    }

    /** Its refusals are routine, so they say nothing about health, and a 429 is not waited out. */
    public static Call evict(Resource pods, Ref ref, JsonObject options) {
        JsonObject eviction = Trees.of("apiVersion", "policy/v1", "kind", "Eviction");
        eviction.add("metadata", Trees.of("namespace", ref.namespace(), "name", ref.name()));
        eviction.add("deleteOptions", options);
        Call call = named("create", "POST", pods, ref).body(eviction).optional();
        call.subresource = EVICTION;
        return call;
    }

    /** Adds a query parameter, unless its value is empty. */
    public Call param(String name, String value) {
        if (!value.isEmpty()) {
            query.put(name, value);
        }
        return this;
    }

    public Call toStatus() {
        subresource = "/status";
        return this;
    }

    public Call behind(Fence fence) {
        this.fence = fence;
        return this;
    }

    /** Makes it a single attempt with its own time limit, for callers that have a deadline to keep. */
    public Call within(Duration deadline) {
        this.deadline = deadline;
        return this;
    }

    /** Marks it as one that the operator can do without, so that its failure says nothing about health. */
    public Call optional() {
        optional = true;
        return this;
    }

    /** Returns what the server has warned of in its answer. */
    public List<String> warnings() {
        return warnings;
    }

    /** Returns a text of the server's without the Secret values of this request. */
    String redact(String text) {
        Resource target = resource;
        Redactor redactor = new Redactor();
        if (target != null && body != null) {
            redactor.note(target.kind(), body);
            redactor.spare(() -> Stream.of(ObjectKey.of(target.kind(), ref)));
        }
        return redactor.clean(text);
    }

    /** Returns whether the answer may come from another server behind the API server. */
    boolean mayBeAggregated() {
        return path.startsWith("/apis/") && !BuiltInKinds.hasGroup(path.split("/", -1)[2]);
    }

    boolean mayCreate() {
        return (method.equals("POST") && !isEviction()) || contentType.equals(APPLY);
    }

    boolean isEviction() {
        return subresource.equals(EVICTION);
    }

    boolean isWrite() {
        return !method.equals("GET");
    }

    public String path() {
        return path.concat(subresource);
    }

    /** A server that cannot cut objects down to their metadata sends them whole, and they are cut down here. */
    String accept() {
        return resource == null || !resource.kind().partial()
                ? "application/json"
                : "application/json;as=PartialObjectMetadata" + (verb.equals("list") ? "List" : "")
                        + ";g=meta.k8s.io;v=v1,application/json";
    }

    /** Completes "Cannot", as in {@code patch pages.samples.reckon.dev/status default/home}. */
    String action() {
        if (resource == null) {
            return "read " + path;
        } else if (ref.name().isEmpty()) {
            return verb + " " + resource.fullName()
                    + (ref.namespace().isEmpty() ? "" : " in namespace " + ref.namespace());
        }
        return (contentType.equals(APPLY) ? "apply" : verb) + " " + resource.fullName() + subresource + " " + ref;
    }

    /** What a write asks for. */
    public record Intent(Sort sort, Resource resource, Ref ref, JsonObject body, String manager, boolean dryRun) {
        /** The sorts of write. */
        public enum Sort {
            CREATE,
            APPLY,
            PATCH,
            STATUS,
            DELETE
        }
    }

    /** Returns null for a read. */
    public @Nullable Intent intent() {
        if (resource == null || body == null) {
            return null;
        }
        Intent.Sort sort = switch (method) {
            case "POST" -> isEviction() ? Intent.Sort.DELETE : Intent.Sort.CREATE;
            case "DELETE" -> Intent.Sort.DELETE;
            default ->
                contentType.equals(APPLY)
                        ? Intent.Sort.APPLY
                        : subresource.isEmpty() ? Intent.Sort.PATCH : Intent.Sort.STATUS;
        };
        return new Intent(
                sort,
                resource,
                ref,
                (isEviction() ? Trees.object(body, "deleteOptions") : body).deepCopy(),
                query.getOrDefault("fieldManager", ""),
                query.containsKey("dryRun"));
    }

    /** What RBAC grants or denies. */
    record Permission(String verb, @Nullable Resource resource, String subresource, String namespace) {}

    Permission permission() {
        return new Permission(verb, resource, subresource, ref.namespace());
    }

    private Call body(JsonObject body) {
        this.body = body;
        return this;
    }

    private static Call named(String verb, String method, Resource resource, Ref ref) {
        // Without a name, a delete would go to the whole collection.
        if (ref.name().isEmpty()) {
            throw new TerminalException(
                    "Cannot " + verb + " a " + resource.kind().name() + " with no name. Give it one.");
        }
        return new Call(verb, method, resource, ref, resource.path(ref));
    }

    private static Call collection(String verb, Resource resource, Scope scope) {
        Ref namespace = new Ref(scope.namespace(), "");
        return new Call(verb, "GET", resource, namespace, resource.path(namespace))
                .param("labelSelector", scope.labels().toString())
                .param("fieldSelector", scope.fieldSelector());
    }
}
