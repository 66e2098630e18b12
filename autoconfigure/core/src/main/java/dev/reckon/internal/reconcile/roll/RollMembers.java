package dev.reckon.internal.reconcile.roll;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Scope;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.codec.Digest;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Volumes;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.decide.Workloads;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.LabelSelector;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.ChildExecutor;
import dev.reckon.internal.reconcile.children.Declaration;
import dev.reckon.internal.reconcile.children.Declarations;
import dev.reckon.internal.reconcile.children.DeclaredChild;
import dev.reckon.internal.reconcile.children.Site;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1ResourceQuota;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The Pods that a pass has declared for one roll. It creates and mends them, and gives them as facts for
 * {@link RollRules}.
 */
public final class RollMembers {
    static final KindId POD = KindId.of(V1Pod.class);

    private static final KindId CLAIM = KindId.of(V1PersistentVolumeClaim.class);

    /** One member, and what a new Pod of it is made from. */
    record Declared(DeclaredChild<V1Pod> child, JsonObject body, String revision, Set<String> claims) {}

    private final String group;
    private final Declarations declarations;
    private final ChildExecutor executor;
    private final KubeCluster cluster;
    private final TrackedReads reads;
    private final Ownership ownership;
    private final Map<ObjectKey, Declared> declared = new LinkedHashMap<>();
    private @Nullable Instant resizeDue;

    public RollMembers(String group, Declarations declarations, ChildExecutor executor, Site site) {
        this.group = group;
        this.declarations = declarations;
        this.executor = executor;
        this.cluster = site.cluster();
        this.reads = site.reads();
        this.ownership = site.ownership();
    }

    static Set<String> claimsOf(JsonObject spec) {
        return Workloads.inputsOf(spec, "", true).stream()
                .filter(input -> input.kind().equals(CLAIM.name()))
                .map(ObjectKey::name)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    Map<ObjectKey, Declared> declared() {
        return declared;
    }

    /** Returns when a volume that waits for its Pod to restart will make that Pod due, if one is about to. */
    @Nullable
    Instant resizeDue() {
        return resizeDue;
    }

    /** Creates or mends a member at once, so that a reconciler which fails later still gets its Pods back. */
    public void declare(Declaration<V1Pod> declaration, JsonObject body, String restartDigest) {
        Set<String> claims = claimsOf(Trees.object(body, "spec"));
        // The claim of a new member that finds no volume must not keep the others from coming back.
        DeclaredChild<V1Pod> child = declarations.enlist(
                declaration.without(need -> need.kind.equals(CLAIM) && !claims.contains(need.ref.name())));
        Declared member = new Declared(
                child,
                body,
                Long.toHexString(Digest.combine(Digest.of(Trees.object(body, "spec")), Digest.of(restartDigest))),
                claims);
        declared.put(child.key, member);
        settle(member);
        StoredObject pod = child.state();
        if (pod != null && !pod.isDeleting()) {
            // A label may name the leader for a Service, and cannot wait for the Pod's turn.
            declarations.attempt(
                    child,
                    () -> child.settle(
                            new Decision.Hold(
                                    isOutdated(member, pod)
                                            ? Why.AWAITS_TURN.of(RollRules.Wait.UNDECIDED.of())
                                            : Why.IN_ORDER.of()),
                            executor.updateMetadata(pod, body),
                            true));
        }
    }

    void settle(Declared member) {
        declarations.settle(
                member.child(),
                () -> member.body().deepCopy(),
                Map.of(Marks.ROLL, group, Marks.REVISION, member.revision()));
    }

    /**
     * Returns a child that a new Pod of a member would wait for, if there is one. It need not come after that child.
     */
    @Nullable
    ObjectKey firstUnmetNeed(Declared member) {
        ObjectKey need = member.child().wanted().firstUnreadyNeed();
        return need != null
                ? need
                : Workloads.inputsOf(
                                Trees.object(member.body(), "spec"),
                                member.child().ref.namespace(),
                                false)
                        .stream()
                        .filter(declarations::isLacking)
                        .sorted()
                        .findFirst()
                        .orElse(null);
    }

    /** Returns the members as facts. */
    List<RollMember> facts(Function<ObjectKey, @Nullable StoredObject> pods, RollNote note) {
        List<RollMember> members = new ArrayList<>();
        declared.forEach((key, member) -> {
            StoredObject pod = pods.apply(key);
            members.add(note.dated(RollMember.of(
                    key,
                    pod != null && isOutdated(member, pod) ? RollMember.Wish.REPLACE : RollMember.Wish.KEEP,
                    pod,
                    !member.child().failsItsOwnTest(),
                    note.failures().getOrDefault(key.name(), 0))));
        });
        return members;
    }

    @Nullable
    StoredObject cached(ObjectKey pod) {
        StoredObject state = reads.holderOf(POD, pod.ref());
        return state != null && ownership.isOurs(state) ? state : null;
    }

    /** Returns the primary's Pods as the server has them, for one request in each of some namespaces. */
    Function<ObjectKey, @Nullable StoredObject> live(Set<String> namespaces) {
        Map<ObjectKey, StoredObject> pods = new HashMap<>();
        for (String namespace : namespaces) {
            cluster.caches()
                    .search(POD, new Scope(namespace, ownership.selector(), ""), ownership::isOurs)
                    .forEach(pod -> pods.put(pod.key(), pod));
        }
        pods.values().forEach(cluster.caches()::learn);
        return pods::get;
    }

    /** Returns the quotas of a namespace, or none if the operator may not list them. */
    List<StoredObject> quotasIn(String namespace) {
        cluster.discovery().declare(KindId.info(V1ResourceQuota.class));
        try {
            return cluster.caches()
                    .search(KindId.of(V1ResourceQuota.class), new Scope(namespace, LabelSelector.ALL, ""), any -> true);
        } catch (ApiFailure failure) {
            if (failure.code() != 403) {
                throw failure;
            }
            return List.of();
        }
    }

    private boolean isOutdated(Declared member, StoredObject pod) {
        if (!member.revision().equals(pod.annotations().get(Marks.REVISION))) {
            return true;
        }
        for (String name : reads.childFeed(CLAIM) != null ? member.claims() : Set.<String>of()) {
            Instant due = Optional.ofNullable(
                            reads.child(CLAIM, new Ref(pod.ref().namespace(), name)))
                    .flatMap(claim -> Volumes.awaitsRestartOf(pod, claim))
                    .orElse(null);
            if (due != null && !due.isAfter(cluster.clocks().now())) {
                return true;
            }
            resizeDue = due != null ? due : resizeDue;
        }
        return false;
    }
}
