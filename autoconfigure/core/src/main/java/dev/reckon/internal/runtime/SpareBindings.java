package dev.reckon.internal.runtime;

import com.google.gson.JsonObject;
import dev.reckon.ClusterException;
import dev.reckon.Ref;
import dev.reckon.internal.cache.Index;
import dev.reckon.internal.client.ApiTransport;
import dev.reckon.internal.client.Call;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.client.Resource;
import dev.reckon.internal.client.Scope;
import dev.reckon.internal.cluster.Attempts;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.controller.Controller;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import io.kubernetes.client.openapi.models.V1RoleBinding;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the operator's rights in a watched namespace for as long as a primary there has its finalizer. The deletion of
 * a namespace takes its Roles and their bindings at once, and those primaries would then hold it for ever. So a second
 * binding, to a ClusterRole with the same rules, has a finalizer for that time. It grants nothing once the manifests
 * that have that ClusterRole are gone.
 */
public final class SpareBindings implements Extension {
    private static final String FINALIZER = "reckon.dev/rights";
    private static final String GROUP = "rbac.authorization.k8s.io";
    private static final Resource BINDINGS = Resource.builtIn(V1RoleBinding.class);
    // Held objects are released just after their primary has gone.
    private static final Duration AFTERMATH = Duration.ofSeconds(2);

    private final Engine engine;
    private final ApiTransport transport;
    private final String binding;
    private final Executor thread;
    private final Set<String> due = ConcurrentHashMap.newKeySet();
    private final Map<String, Boolean> bound = new ConcurrentHashMap<>();
    private volatile long term;

    /** Takes the name of the RoleBinding that the manifests have in each watched namespace. */
    public SpareBindings(Engine engine, String binding) {
        this.engine = engine;
        this.transport = engine.cluster().transport();
        this.binding = binding;
        this.thread = engine.threads().pool("bindings", 1);
        for (Controller controller : engine.controllers().values()) {
            controller.feeds().primary().listen((change, origin) -> {
                if (isHeld(change.before(), controller) != isHeld(change.after(), controller)) {
                    review(change.latest().ref().namespace());
                }
            });
        }
    }

    /** Returns the name of the second binding. */
    public static String nameOf(String binding) {
        return binding + "-spare";
    }

    /**
     * Returns the name of the ClusterRole for a namespace. Each has its own, which goes when that is no longer watched.
     */
    public static String roleOf(String binding, String namespace) {
        return nameOf(binding) + "-" + namespace;
    }

    @Override
    public void start() {}

    @Override
    public void tick(long now) {
        if (now != term) {
            bound.clear();
            term = now;
            engine.settings().namespaces().forEach(this::review);
            if (now != 0 && engine.settings().namespaces().isEmpty()) {
                thread.execute(this::sweep);
            }
        }
    }

    /** An operator that has come to watch all namespaces needs none of those that it has made before. */
    private void sweep() {
        try {
            transport
                    .list(BINDINGS, new Scope("", LabelSelector.ALL, nameOf(binding)))
                    .items()
                    .forEach(this::release);
        } catch (ClusterException failure) {
            engine.cluster()
                    .health()
                    .warnOnce("A RoleBinding " + nameOf(binding) + " may be left. " + failure.getMessage());
        }
    }

    private void review(String namespace) {
        if (term != 0 && engine.settings().namespaces().contains(namespace) && due.add(namespace)) {
            thread.execute(() -> {
                due.remove(namespace);
                try {
                    Attempts.untilDone("the rights in " + namespace, lost -> align(namespace));
                } catch (Fence.Closed leftToTheNextLeader) {
                    bound.remove(namespace);
                } catch (ClusterException failure) {
                    failed(namespace, failure);
                }
            });
        }
    }

    private void failed(String namespace, ClusterException failure) {
        bound.remove(namespace);
        if (failure.code() != 401 && failure.code() != 403) {
            Fence.sleep(AFTERMATH);
            review(namespace);
        } else if (engine.controllers().values().stream()
                .anyMatch(controller -> controller.feeds().primary().peekByIndex(Index.NAMESPACE, namespace).stream()
                        .anyMatch(primary -> isHeld(primary, controller)))) {
            engine.cluster()
                    .health()
                    .warnOnce("The deletion of the namespace " + namespace + " would not end. " + failure.getMessage());
        }
    }

    private boolean align(String namespace) {
        boolean needed = isNeeded(namespace);
        if (Boolean.valueOf(needed).equals(bound.get(namespace))) {
            return true;
        }
        Ref ref = new Ref(namespace, nameOf(binding));
        StoredObject spare = transport.tryGet(BINDINGS, ref);
        if (needed && (spare == null || !spare.finalizers().contains(FINALIZER))) {
            bind(ref);
        } else if (!needed && spare != null) {
            Fence.sleep(spare.isDeleting() ? AFTERMATH : Duration.ZERO);
            if (isNeeded(namespace)) {
                return true;
            }
            release(spare);
        }
        bound.put(namespace, needed);
        return true;
    }

    private void release(StoredObject spare) {
        JsonObject metadata = Trees.of("resourceVersion", spare.version());
        metadata.add(
                "finalizers",
                Trees.strings(spare.finalizers().stream()
                        .filter(name -> !name.equals(FINALIZER))
                        .toList()));
        send(Call.patch(BINDINGS, spare.ref(), Trees.holding("metadata", metadata)));
        if (!spare.isDeleting()) {
            send(Call.delete(BINDINGS, spare.ref(), new JsonObject()));
        }
    }

    private void bind(Ref ref) {
        StoredObject first = transport.tryGet(BINDINGS, new Ref(ref.namespace(), binding));
        if (first != null) {
            JsonObject spare = Trees.of("apiVersion", GROUP + "/v1", "kind", "RoleBinding");
            spare.add("metadata", Trees.of("name", ref.name()));
            Trees.ensure(spare, "metadata").add("finalizers", Trees.strings(List.of(FINALIZER)));
            spare.add(
                    "roleRef",
                    Trees.of("apiGroup", GROUP, "kind", "ClusterRole", "name", roleOf(binding, ref.namespace())));
            spare.add("subjects", Trees.array(first.tree(), "subjects"));
            send(Call.apply(BINDINGS, ref, spare).param("fieldManager", Marks.MANAGER));
        }
    }

    private void send(Call call) {
        transport.send(call.optional().behind(engine::checkLeading));
    }

    private boolean isNeeded(String namespace) {
        return engine.controllers().values().stream()
                .anyMatch(controller -> controller.feeds().primary().byIndex(Index.NAMESPACE, namespace).stream()
                        .anyMatch(primary -> isHeld(primary, controller)));
    }

    private static boolean isHeld(@Nullable StoredObject primary, Controller controller) {
        return primary != null
                && primary.finalizers()
                        .contains(Marks.finalizer(controller.spec().name()));
    }
}
