package dev.reckon.dashboard;

import dev.reckon.ReconcilerRegistry;
import dev.reckon.Ref;
import dev.reckon.Remote;
import dev.reckon.internal.history.ChildView;
import dev.reckon.internal.history.Inquiry;
import dev.reckon.internal.history.LedgerView;
import dev.reckon.internal.history.Overview;
import dev.reckon.internal.history.PassView;
import dev.reckon.internal.history.ReconcilerView;
import dev.reckon.internal.history.ResourceDetail;
import dev.reckon.internal.history.ResourceView;
import dev.reckon.internal.history.RestartsView;
import dev.reckon.internal.history.WebhooksView;
import dev.reckon.internal.view.ClusterView;
import dev.reckon.internal.view.InformerView;
import dev.reckon.internal.view.State;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A read model that tests fill themselves, and a registry that records what it is asked. */
final class FilledLedger implements LedgerView, ReconcilerRegistry {
    final List<String> asked = new CopyOnWriteArrayList<>();
    volatile boolean leader = true;
    volatile boolean loaded = true;
    volatile Instant staleSince;
    volatile boolean held = true;
    volatile Runnable onPause = () -> {};
    volatile List<String> problems = List.of();
    volatile List<InformerView> informers = List.of();
    volatile WebhooksView webhooks;
    volatile List<ReconcilerView.Activity> activity = List.of();

    private final Map<Target, ResourceDetail> entries = new ConcurrentHashMap<>();

    void put(Row row) {
        put(row, List.of(), List.of());
    }

    void put(Row row, List<PassView> passes, List<ChildView> children) {
        ResourceView resource = row.build();
        put(new ResourceDetail(
                resource,
                passes,
                children,
                children.size(),
                null,
                List.of(),
                List.of(),
                0,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                null,
                List.of()));
    }

    void put(ResourceDetail detail) {
        entries.put(Target.of(detail.resource()), detail);
    }

    void clear() {
        entries.clear();
        asked.clear();
        loaded = true;
        staleSince = null;
        held = true;
        onPause = () -> {};
        leader = true;
        problems = List.of();
        informers = List.of();
        activity = List.of();
        webhooks = null;
    }

    @Override
    public Overview overview() {
        List<ReconcilerView> reconcilers =
                names().stream().map(this::reconciler).toList();
        return new Overview(
                leader,
                "ops/pages",
                "pages-0_0b7e7bd2-4c51-4a0f-9c1d-7d0a3c1f5e22",
                problems.isEmpty(),
                problems,
                reconcilers,
                informers,
                webhooks,
                leader ? "pages-0" : "pages-1",
                held ? new Ref("ops", "pages-0") : null,
                Row.AT,
                staleSince,
                List.of(),
                new RestartsView(
                        1,
                        List.of(new RestartsView.Place(
                                "page",
                                "shop",
                                "home",
                                Row.AT,
                                "Waiting for Pod shop/home-0: its container web is in ImagePullBackOff.")),
                        18,
                        List.of(new RestartsView.Place("page", "shop", "basket", Row.AT, "")),
                        3),
                List.of(
                        new ClusterView(
                                "https://edge.example.com:6443",
                                "7d0a3c1f-4c51-4a0f-9c1d-0b7e7bd25e22",
                                List.of("shop/edge"),
                                Remote.State.UNAUTHORIZED,
                                "Cannot get namespaces kube-system: the API server does not accept the credentials. Renew them.",
                                Row.AT,
                                2),
                        new ClusterView(
                                "https://10.0.4.7:6443",
                                "0b7e7bd2-4c51-4a0f-9c1d-7d0a3c1f5e22",
                                List.of("shop/north", "web/north"),
                                Remote.State.CONNECTED,
                                "",
                                Row.AT,
                                14)));
    }

    private ReconcilerView reconciler(String name) {
        List<ResourceView> own =
                resources().stream().filter(r -> r.reconciler().equals(name)).toList();
        Map<State, Integer> states = new EnumMap<>(State.class);
        own.forEach(resource -> states.merge(resource.state(), 1, Integer::sum));
        return new ReconcilerView(
                name, own.isEmpty() ? "Page" : own.get(0).kind(), states, 4, 2, 8, 1234, 56, 78, activity, loaded);
    }

    @Override
    public List<ResourceView> resources() {
        return entries.values().stream().map(ResourceDetail::resource).toList();
    }

    @Override
    public Optional<ResourceDetail> resource(String reconciler, Ref ref) {
        return Optional.ofNullable(entries.get(new Target(reconciler, ref)));
    }

    @Override
    public Set<String> names() {
        Set<String> names = new TreeSet<>(loaded ? Set.of() : Set.of("page"));
        entries.keySet().forEach(target -> names.add(target.reconciler()));
        return names;
    }

    @Override
    public boolean isLeader() {
        return leader;
    }

    @Override
    public boolean enqueue(String reconciler, Ref resource, String reason) {
        return asked.add("enqueue " + reconciler + " " + resource + " " + reason);
    }

    @Override
    public boolean pause(String reconciler, Ref resource) {
        onPause.run();
        return asked.add("pause " + reconciler + " " + resource);
    }

    @Override
    public boolean resume(String reconciler, Ref resource) {
        return asked.add("resume " + reconciler + " " + resource);
    }

    @Override
    public Inquiry inquire(String reconciler, Ref ref) {
        return Inquiry.NOTHING;
    }

    @Override
    public void isBeingWatched() {}
}
