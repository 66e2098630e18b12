package dev.reckon.internal.history;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.reckon.ClusterException;
import dev.reckon.Ref;
import dev.reckon.internal.client.Call;
import dev.reckon.internal.client.Resource;
import dev.reckon.internal.client.Scope;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.codec.Span;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Readiness;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.support.Texts;
import dev.reckon.internal.view.ChildState;
import io.kubernetes.client.openapi.models.V1Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks the API server about a resource whose page is open. An answer serves all such pages for a few seconds. */
final class Inquiries {
    private static final long LASTS = Duration.ofSeconds(4).toNanos();
    // A page that took longer would read as a dead operator.
    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final int MOST_EVENTS = 50;
    private static final int MOST_WORKLOADS = 3;
    private static final int MOST_PODS = 5;
    private static final Resource PODS = Resource.builtIn(V1Pod.class);

    private record Kept(Inquiry inquiry, long at) {}

    private final KubeCluster cluster;
    private final Map<String, Kept> byUid = new ConcurrentHashMap<>();

    Inquiries(KubeCluster cluster) {
        this.cluster = cluster;
    }

    Inquiry about(StoredObject primary, Supplier<List<StoredObject>> children) {
        byUid.values().removeIf(kept -> cluster.clocks().nanos() - kept.at() > LASTS);
        Kept kept = byUid.get(primary.uid());
        if (kept == null) {
            kept = new Kept(ask(primary, children), cluster.clocks().nanos());
            byUid.put(primary.uid(), kept);
        }
        return kept.inquiry();
    }

    private Inquiry ask(StoredObject primary, Supplier<List<StoredObject>> children) {
        String namespace =
                primary.ref().namespace().isEmpty() ? "default" : primary.ref().namespace();
        List<Inquiry.Event> events = List.of();
        String problem = null;
        try {
            events = list(Resource.EVENTS, namespace, "fieldSelector", "involvedObject.uid=" + primary.uid())
                    .map(Inquiries::event)
                    .sorted(Comparator.comparing(Inquiry.Event::at).reversed())
                    .limit(MOST_EVENTS)
                    .toList();
        } catch (ClusterException failure) {
            problem = failure.getMessage();
            if (failure.code() == 0) {
                return new Inquiry(events, problem, List.of());
            }
        }
        return new Inquiry(
                events,
                problem,
                children.get().stream()
                        .filter(child -> Set.of("apps", "batch")
                                        .contains(child.kind().group())
                                && Readiness.of(child, false, any -> false).status() != ChildState.READY)
                        .sorted(Comparator.comparing(StoredObject::key))
                        .limit(MOST_WORKLOADS)
                        .flatMap(this::troubledPodsOf)
                        .toList());
    }

    private Stream<String> troubledPodsOf(StoredObject workload) {
        String selector = Trees.object(workload.tree("spec"), "selector", "matchLabels").entrySet().stream()
                .map(label -> label.getKey() + "=" + Trees.text(label.getValue()))
                .collect(Collectors.joining(","));
        String namespace = workload.ref().namespace();
        if (selector.isEmpty() || !cluster.permissions().allow("list", PODS, new Ref(namespace, ""))) {
            return Stream.empty();
        }
        try {
            return list(PODS, namespace, "labelSelector", selector)
                    .flatMap(pod -> Stream.ofNullable(Readiness.troubleOfPod(Trees.object(pod, "status")))
                            .map(trouble -> Texts.shorten("Pod " + Trees.text(pod, "metadata", "name") + " of "
                                    + workload.kind().name() + " "
                                    + workload.ref().name() + ": " + trouble + ".")))
                    .limit(MOST_PODS);
        } catch (ClusterException failure) {
            return Stream.of(String.valueOf(failure.getMessage()));
        }
    }

    private Stream<JsonElement> list(Resource resource, String namespace, String sort, String selector) {
        Call call = Call.list(resource, new Scope(namespace, LabelSelector.ALL, ""))
                .param(sort, selector)
                .param("limit", "200")
                .optional()
                .within(PATIENCE);
        JsonObject reply = Trees.object(cluster.transport().send(call, Span::tree));
        return Trees.array(reply, "items").asList().stream();
    }

    /** The two APIs of Events keep the time, the count and the source in different fields. */
    private static Inquiry.Event event(JsonElement event) {
        Instant at = Stream.of(
                        Trees.text(event, "series", "lastObservedTime"),
                        Trees.text(event, "lastTimestamp"),
                        Trees.text(event, "eventTime"),
                        Trees.text(event, "metadata", "creationTimestamp"))
                .map(Reported::time)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(Instant.EPOCH);
        String source = Trees.text(event, "source", "component");
        return new Inquiry.Event(
                Trees.text(event, "metadata", "uid"),
                at,
                Trees.text(event, "type").equals("Warning"),
                Texts.shorten(Trees.text(event, "reason")),
                Texts.shorten(Trees.text(event, "message")),
                Texts.shorten(source.isEmpty() ? Trees.text(event, "reportingComponent") : source),
                Trees.number(event, Trees.number(event, 1, "series", "count"), "count"));
    }
}
