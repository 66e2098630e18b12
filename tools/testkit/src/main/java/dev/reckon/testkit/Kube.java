package dev.reckon.testkit;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The administrator's client of a {@link ControlPlane}, bound to a namespace. It talks straight to the API server, with
 * no cache and past any {@link FaultProxy}. It is immutable and safe to share between threads.
 *
 * <p>A resource is named by its plural ({@code configmaps}), its kind ({@code ConfigMap}) or its plural and group
 * ({@code deployments.apps}). Bodies are YAML, JSON or typed objects. A refused request throws {@link KubeException}; a
 * wait that runs out throws {@link AssertionError}, with what was last seen.
 */
public final class Kube {
    private final Rest rest;
    private final Discovery discovery;
    private final BooleanSupplier volumeControllers;
    private final String namespace;
    private final String manager;
    private final Duration timeout;

    Kube(ApiServer api, BooleanSupplier volumeControllers) {
        this.rest = new Rest(api, write -> {});
        this.discovery = new Discovery(rest::find);
        this.volumeControllers = volumeControllers;
        this.namespace = "default";
        this.manager = "test";
        this.timeout = Await.DEFAULT_TIMEOUT;
    }

    private Kube(Kube base, Rest rest, String namespace, String manager, Duration timeout) {
        this.rest = rest;
        this.discovery = base.discovery;
        this.volumeControllers = base.volumeControllers;
        this.namespace = namespace;
        this.manager = manager;
        this.timeout = timeout;
    }

    /** The namespace that this client works in. */
    public String namespace() {
        return namespace;
    }

    /** A client for another namespace. With the empty one, lists and a {@link WorkloadSimulator} span all of them. */
    public Kube in(String namespace) {
        return new Kube(this, rest, namespace, manager, timeout);
    }

    /** Creates a namespace with a unique name, and returns a client for it. */
    public Kube newNamespace() {
        return in(create("{apiVersion: v1, kind: Namespace, metadata: {name: test-" + Credentials.randomHex(4) + "}}")
                .name());
    }

    /** A client that writes as another field manager than {@code test}. */
    public Kube as(String fieldManager) {
        return new Kube(this, rest, namespace, fieldManager, timeout);
    }

    /** A client that waits this long, instead of 30 s. */
    public Kube withTimeout(Duration timeout) {
        return new Kube(this, rest, namespace, manager, timeout);
    }

    /** Applies each document, by forced server-side apply, and returns the last object. */
    public Json apply(String yaml) {
        return each(yaml, (path, object) -> {
            if (object.name().isEmpty()) {
                throw new IllegalArgumentException("Cannot apply a " + object.text("kind")
                        + " with no metadata.name. For generateName, use create.");
            }
            return rest.call(
                    "PATCH",
                    path + "/" + Rest.escape(object.name()) + asManager() + "&force=true",
                    Rest.APPLY_PATCH,
                    object);
        });
    }

    /** Creates each document, and returns the last object. */
    public Json create(String yaml) {
        return each(yaml, (path, object) -> rest.call("POST", path + asManager(), Rest.JSON, object));
    }

    /** Applies a typed object, and returns it as stored. One that was read is locked on its version. */
    public <T> T apply(T object) {
        return apply(Typed.toJson(object)).as(classOf(object));
    }

    /** Creates a typed object, and returns it as stored. */
    public <T> T create(T object) {
        return create(Typed.toJson(object)).as(classOf(object));
    }

    /** Reads a typed object that must exist. */
    public <T> T get(Class<T> type, String name) {
        return get(resourceOf(type), name).as(type);
    }

    /** Lists typed objects. */
    public <T> List<T> list(Class<T> type) {
        return list(resourceOf(type)).stream().map(object -> object.as(type)).toList();
    }

    /** Waits until a typed object exists and meets a condition, and returns it. */
    public <T> T await(Class<T> type, String name, Predicate<T> condition) {
        return await(resourceOf(type), name, object -> condition.test(object.as(type)))
                .as(type);
    }

    /** As {@link #awaitReady(String, String)}, for a typed object. */
    public <T> T awaitReady(Class<T> type, String name) {
        return awaitReady(resourceOf(type), name).as(type);
    }

    /** Applies CustomResourceDefinitions, and waits until each of their versions is served. */
    public void installCrds(String yaml) {
        apply(yaml);
        discovery.forget();
        for (Json crd : Documents.parse(yaml)) {
            for (Json version : crd.list("spec.versions")) {
                if (version.text("served").equals("true")) {
                    awaitServed(crd, crd.text("spec.group") + "/" + version.text("name"));
                }
            }
        }
    }

    /** Reads an object that must exist. */
    public Json get(String resource, String name) {
        return rest.get(path(resource, name));
    }

    /** Reads an object that may not exist. */
    public Optional<Json> find(String resource, String name) {
        return rest.find(path(resource, name));
    }

    /** Lists the objects of a resource. */
    public List<Json> list(String resource) {
        return list(resource, "");
    }

    /** Lists the objects that match a label selector, such as {@code app=web,tier!=db}. */
    public List<Json> list(String resource, String labelSelector) {
        ResourceType type = discovery.named(resource);
        return Rest.items(type, rest.get(type.path(namespace) + "?labelSelector=" + Rest.escape(labelSelector)));
    }

    /**
     * Sends a merge patch, such as <code>{spec: {replicas: 3}}</code>, and returns the object. Null removes a field.
     */
    public Json patch(String resource, String name, String patch) {
        return rest.call("PATCH", path(resource, name) + asManager(), Rest.MERGE_PATCH, Json.parse(patch));
    }

    /** Sends a merge patch, such as <code>{status: {phase: Bound}}</code>, to the status subresource. */
    public Json patchStatus(String resource, String name, String patch) {
        return rest.call("PATCH", path(resource, name) + "/status" + asManager(), Rest.MERGE_PATCH, Json.parse(patch));
    }

    /** Deletes an object that must exist, with background propagation. It does not wait; see {@link #awaitGone}. */
    public void delete(String resource, String name) {
        delete(resource, name, Propagation.BACKGROUND);
    }

    /** Deletes an object that must exist. Without a controller manager, nothing carries the propagation out. */
    public void delete(String resource, String name, Propagation propagation) {
        String policy =
                propagation.name().charAt(0) + propagation.name().substring(1).toLowerCase(Locale.ROOT);
        rest.call("DELETE", path(resource, name), Rest.JSON, Json.of(Map.of("propagationPolicy", policy)));
    }

    /** Sends any other request. The path starts with a slash; the body may be empty; a PATCH is a merge patch. */
    public Json request(String method, String path, String body) {
        return rest.call(method, path, method.equals("PATCH") ? Rest.MERGE_PATCH : Rest.JSON, Json.parse(body));
    }

    /** Waits until an object exists, and returns it. */
    public Json await(String resource, String name) {
        return await(resource, name, "to exist", object -> true);
    }

    /** Waits until an object exists and meets a condition, and returns it. */
    public Json await(String resource, String name, Predicate<Json> condition) {
        return await(resource, name, "to meet the condition", condition);
    }

    /** Waits until an object {@linkplain Json#isReady() is ready at its current generation}, and returns it. */
    public Json awaitReady(String resource, String name) {
        return await(resource, name, "to be Ready at its current generation", Json::isReady);
    }

    /** Waits until there is no object of this name. */
    public void awaitGone(String resource, String name) {
        poll(resource, name, "to be gone", object -> !object.exists());
    }

    /** Waits until the objects of a resource meet a condition, and returns them. */
    public List<Json> awaitList(String resource, Predicate<List<Json>> condition) {
        return Await.value(
                resource + " in " + namespace + " to meet the condition",
                timeout,
                () -> list(resource),
                condition,
                last -> "There are " + last.size()
                        + last.stream()
                                .limit(50)
                                .map(object -> "\n  " + object.name())
                                .collect(Collectors.joining()));
    }

    /** A client that reports its successful writes, as do those derived from it. */
    Kube recording(Consumer<Request> onWrite) {
        return new Kube(this, new Rest(rest.api(), onWrite), namespace, manager, timeout);
    }

    Rest rest() {
        return rest;
    }

    ResourceType type(String resource) {
        return discovery.named(resource);
    }

    ResourceType type(String apiVersion, String kind) {
        return discovery.ofKind(apiVersion, kind);
    }

    boolean hasVolumeControllers() {
        return volumeControllers.getAsBoolean();
    }

    private Json await(String resource, String name, String what, Predicate<Json> condition) {
        return poll(resource, name, what, object -> object.exists() && condition.test(object));
    }

    private Json poll(String resource, String name, String what, Predicate<Json> condition) {
        return Await.value(
                resource + "/" + name + (type(resource).namespaced() ? " in " + namespace : "") + " " + what,
                timeout,
                () -> find(resource, name).orElse(Json.MISSING),
                condition,
                Kube::describe);
    }

    private static String describe(Json object) {
        if (!object.exists()) {
            return "It does not exist.";
        }
        Json ready = object.condition("Ready");
        String yaml = Documents.yaml(new Json(Redaction.of(object.tree(), false)));
        return (ready.exists() ? "Ready is " + ready.text("status") + ": " + ready.text("message") + "\n" : "")
                + "Last seen:\n" + (yaml.length() > 6000 ? yaml.substring(0, 6000) + "..." : yaml).indent(2);
    }

    private void awaitServed(Json crd, String apiVersion) {
        Await.until(
                crd.name() + " to be served",
                timeout,
                () -> discovery
                        .served(apiVersion, crd.text("spec.names.kind"))
                        .filter(type -> rest.api().answers(type.path("") + "?limit=1"))
                        .isPresent(),
                () -> "Its conditions: "
                        + get("customresourcedefinitions", crd.name()).at("status.conditions"));
    }

    private Json each(String yaml, BiFunction<String, Json, Json> write) {
        List<Json> objects = Documents.parse(yaml);
        if (objects.isEmpty()) {
            throw new IllegalArgumentException("The YAML holds no document");
        }
        Json last = Json.MISSING;
        for (Json object : objects) {
            ResourceType type = discovery.ofKind(object.text("apiVersion"), object.text("kind"));
            last = write.apply(
                    type.path(object.has("metadata.namespace") ? object.text("metadata.namespace") : namespace),
                    object);
        }
        return last;
    }

    private String path(String resource, String name) {
        if (name.isEmpty()) {
            throw new IllegalArgumentException("The name is empty, which would address all " + resource);
        }
        return type(resource).path(namespace) + "/" + Rest.escape(name);
    }

    private String resourceOf(Class<?> type) {
        Json empty = Typed.empty(type);
        String group = empty.text("apiVersion").replaceFirst("/?[^/]*$", "");
        return discovery.ofKind(empty.text("apiVersion"), empty.text("kind")).plural()
                + (group.isEmpty() ? "" : "." + group);
    }

    @SuppressWarnings("unchecked")
    private static <T> Class<T> classOf(T object) {
        return (Class<T>) object.getClass();
    }

    private String asManager() {
        return "?fieldManager=" + Rest.escape(manager);
    }

    /** What a deletion does to the objects that name the deleted one as their owner. */
    public enum Propagation {
        /** They are deleted after it. */
        BACKGROUND,
        /** They are deleted before it. */
        FOREGROUND,
        /** They stay, and lose their owner reference. */
        ORPHAN
    }
}
