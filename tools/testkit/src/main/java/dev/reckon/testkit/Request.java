package dev.reckon.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A request that reached a {@link FaultProxy}. Its status and reply are filled in when they are known. */
public final class Request {
    private final String method;
    private final String target;
    private final Map<String, String> headers;
    private final byte[] body;
    private final Instant time = Instant.now();
    private final Map<String, String> query = new LinkedHashMap<>();
    private final String namespace;
    private final List<String> steps;
    private final String group;
    private volatile int status;
    private volatile int serverStatus;
    private volatile String reply = "";
    private volatile String fault = "";
    private volatile boolean finished;
    private final long arrived = System.nanoTime();
    private volatile long lastActive;

    Request(String method, String target, Map<String, String> headers, byte[] body) {
        this.method = method;
        this.target = target;
        this.headers = headers;
        this.body = body;
        String[] pathAndQuery = target.split("\\?", 2);
        if (pathAndQuery.length == 2) {
            for (String pair : pathAndQuery[1].split("&", -1)) {
                String[] parts = pair.split("=", 2);
                query.put(
                        URLDecoder.decode(parts[0], UTF_8),
                        parts.length == 2 ? URLDecoder.decode(parts[1], UTF_8) : "");
            }
        }
        List<String> path = Stream.of(pathAndQuery[0].split("/", -1))
                .filter(step -> !step.isEmpty())
                .map(step -> URLDecoder.decode(step.replace("+", "%2B"), UTF_8))
                .toList();
        int prefix = target.startsWith("/api/") ? 2 : target.startsWith("/apis/") ? 3 : path.size();
        group = target.startsWith("/apis/") && path.size() > 1 ? path.get(1) : "";
        List<String> rest = path.subList(Math.min(prefix, path.size()), path.size());
        boolean namespaced = rest.size() > 2
                && rest.get(0).equals("namespaces")
                && !Set.of("status", "finalize").contains(rest.get(2));
        namespace = namespaced ? rest.get(1) : "";
        steps = namespaced ? rest.subList(2, rest.size()) : rest;
    }

    /** The HTTP method. */
    public String method() {
        return method;
    }

    /** The verb as RBAC names it: get, list, watch, create, update, patch, delete or deletecollection. */
    public String verb() {
        boolean collection = !resource().isEmpty() && step(1).isEmpty();
        return switch (method) {
            case "GET" -> isWatch() ? "watch" : collection ? "list" : "get";
            case "POST" -> "create";
            case "PUT" -> "update";
            case "DELETE" -> collection ? "deletecollection" : "delete";
            default -> method.toLowerCase(Locale.ROOT);
        };
    }

    /** The path and query, as sent. */
    public String target() {
        return target;
    }

    /** The resource's plural, such as {@code configmaps}; empty for discovery and other paths. */
    public String resource() {
        return step(0);
    }

    /** The namespace; empty for a cluster-wide request. */
    public String namespace() {
        return namespace;
    }

    /** The object's name: from the path, or for a create from the body or reply. Empty for a list or watch. */
    public String name() {
        if (!step(1).isEmpty() || !method.equals("POST")) {
            return step(1);
        }
        String sent = body().name();
        return sent.isEmpty() ? reply().name() : sent;
    }

    /** The subresource, such as {@code status}; usually empty. */
    public String subresource() {
        return step(2);
    }

    /** The decoded query parameters. */
    public Map<String, String> query() {
        return Collections.unmodifiableMap(query);
    }

    /** A request header; empty if it was not sent. */
    public String header(String name) {
        return headers.getOrDefault(name.toLowerCase(Locale.ROOT), "");
    }

    /** The body that was sent. */
    public Json body() {
        return json(new String(body, UTF_8));
    }

    /** The HTTP status, even if the reply was then dropped; 0 while there is none. */
    public int status() {
        return status;
    }

    /** The reply's body, even if it was then dropped. The events of a watch are not kept. */
    public Json reply() {
        return json(reply);
    }

    /** When it arrived. */
    public Instant time() {
        return time;
    }

    /** Whether it is a watch. */
    public boolean isWatch() {
        return method.equals("GET") && Set.of("true", "1").contains(query.getOrDefault("watch", ""));
    }

    /** Whether it is a server-side apply. */
    public boolean isApply() {
        return header("Content-Type").startsWith("application/apply-patch");
    }

    /** Whether it changes an object. Events, Leases, access reviews and dry runs do not count. */
    public boolean isWrite() {
        return !method.equals("GET")
                && !Set.of("", "events", "leases").contains(resource())
                && !(group.endsWith(".k8s.io") && resource().endsWith("reviews"))
                && !query.containsKey("dryRun");
    }

    /** Whether it has this {@linkplain #verb() verb} and resource, written as {@code pods} or {@code pods/status}. */
    public boolean is(String verb, String resource) {
        return verb().equals(verb)
                && resource.equals(subresource().isEmpty() ? resource() : resource() + "/" + subresource());
    }

    /** One line, with no body: {@code patch pages/home/status 200}. */
    @Override
    public String toString() {
        return summary() + " " + (status != 0 ? status : finished ? "unanswered" : "pending")
                + (fault.isEmpty() ? "" : " (" + fault + ")");
    }

    String summary() {
        String what = Stream.of(resource(), name(), subresource())
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("/"));
        return (isApply() ? "apply" : verb()) + " " + (what.isEmpty() ? target : what);
    }

    byte[] bytes() {
        return body;
    }

    /** The path of the object that it is about, which for a create is known only from the reply. */
    String objectPath() {
        String path = target.replaceAll("\\?.*", "");
        return step(1).isEmpty()
                ? path + "/" + Rest.escape(name())
                : subresource().isEmpty() ? path : path.substring(0, path.lastIndexOf('/'));
    }

    /** Whether the server carried out a write to one object, whatever the client was told. */
    boolean isCommitted() {
        return isWrite() && serverStatus / 100 == 2 && !name().isEmpty();
    }

    boolean isCreation() {
        return isCommitted() && serverStatus == 201 && subresource().isEmpty();
    }

    void served(int status, String reply) {
        serverStatus = status;
        answered(status, reply);
    }

    void answered(int status, String reply) {
        this.reply = reply;
        this.status = status;
    }

    void suffered(String fault) {
        this.fault = fault;
    }

    void finish() {
        lastActive = System.nanoTime();
        finished = true;
    }

    long arrived() {
        return arrived;
    }

    /** On the monotonic clock; now, while it is in flight. */
    long lastActive() {
        return finished ? lastActive : System.nanoTime();
    }

    private String step(int index) {
        return index < steps.size() ? steps.get(index) : "";
    }

    private Json json(String text) {
        JsonElement tree = Rest.parse(text);
        // A patch or a refusal does not say that it is about a Secret.
        boolean declared = tree.isJsonObject() && Redaction.isSecret(tree.getAsJsonObject());
        return new Json(
                tree,
                !declared && (resource().equals("secrets") || subresource().equals("token")));
    }
}
