package dev.reckon.internal.rbac;

import dev.reckon.Untyped;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.KindId.KindInfo;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.spec.UsedCalls;
import dev.reckon.schema.Grant;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1ResourceQuota;
import io.kubernetes.client.openapi.models.V1StatefulSet;
import io.kubernetes.client.openapi.models.V1StorageClass;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.springframework.util.ReflectionUtils;

/**
 * The requests that the engine can make for some reconcilers, and no others. The build makes roles of them, and the
 * test kit runs an operator under them.
 */
public final class Rights {
    // Whether a reconciler remembers anything shows only when it runs. It uses these only if it does.
    public static final List<String> ON_RECORD_KEY = List.of("create", "get", "list", "patch", "watch");

    private static final List<String> READ = List.of("get", "list", "watch");
    // Every update is a patch, and an apply that creates needs both verbs.
    private static final List<String> WRITE = List.of("get", "list", "watch", "create", "patch", "delete");

    /** A resource or a subresource. */
    public record Resource(String group, String name, boolean namespaced) {}

    private final Map<Resource, Set<String>> verbs = new TreeMap<>(
            Comparator.comparing(Resource::group).thenComparing(Resource::name).thenComparing(Resource::namespaced));
    private final List<Grant> narrow = new ArrayList<>();
    private final Set<String> primaryCrds = new TreeSet<>();
    private boolean claims;

    public Rights(Collection<OperatorSpec> operators) {
        operators.forEach(this::allowAll);
    }

    /** Returns the verbs that it may use on all objects of each resource. */
    public Map<Resource, Set<String>> verbs() {
        return Collections.unmodifiableMap(verbs);
    }

    /** Returns the grants that cover only some objects. */
    public List<Grant> byName() {
        return List.copyOf(narrow);
    }

    /** Returns the CRDs that a teardown reads, to see whether they are being deleted. */
    public Set<String> crds() {
        return Collections.unmodifiableSet(primaryCrds);
    }

    /** Returns the verbs for the Leases in its own namespace. */
    public List<String> onLeases() {
        return claims ? List.of("create", "delete", "get", "update") : List.of("create", "get", "update");
    }

    private void allowAll(OperatorSpec operator) {
        KindInfo primary = KindId.info(operator.primary());
        allow(primary, "", List.of("get", "list", "watch", "patch"));
        if (!primary.id().isBuiltIn()
                && (operator.cleansUp()
                        || operator.mayOwn(Stake::canHaveData)
                        || !operator.ownsRemotely().isEmpty())) {
            primaryCrds.add(primary.resource());
        }
        if (Untyped.class.isAssignableFrom(operator.primary())
                || ReflectionUtils.findField(operator.primary(), "status") != null) {
            allow(primary, "/status", List.of("patch"));
        }
        if (operator.mayOwn(any -> true)) {
            // Where OwnerReferencesPermissionEnforcement is on, a reference that blocks its owner's deletion needs
            // this.
            allow(primary, "/finalizers", List.of("update"));
        }
        List<KindId> owned = operator.owns().stream().map(KindId::of).toList();
        UsedCalls calls = UsedCalls.of(operator);
        claims |= calls.claims();
        operator.classes().stream()
                .map(KindId::info)
                .filter(kind -> calls.held().contains(kind.id()))
                .forEach(kind -> allow(kind, "", List.of("patch")));
        operator.reads().forEach(type -> allow(KindId.info(type), "", READ));
        operator.owns().forEach(type -> allow(KindId.info(type), "", WRITE));
        operator.writes().forEach(type -> allow(KindId.info(type), "", WRITE));
        for (Class<?> type : operator.writesStatusOf()) {
            allow(KindId.info(type), "", READ);
            allow(KindId.info(type), "/status", List.of("patch"));
        }
        if (owned.contains(KindId.of(V1PersistentVolumeClaim.class))) {
            // Whether a pending claim counts as ready depends on its class's binding mode.
            allow(KindId.info(V1StorageClass.class), "", READ);
        }
        if (owned.contains(KindId.of(V1StatefulSet.class))) {
            // A larger claim template grows the claims that exist.
            allow(KindId.info(V1PersistentVolumeClaim.class), "", List.of("get", "list", "watch", "patch"));
        }
        if (operator.hasClassFor(KindId.of(V1Pod.class)) && operator.isWritable(KindId.of(V1Pod.class))) {
            // A running Pod is evicted, not deleted, when it is pruned, recreated or rolled, and by Pass.evict.
            allow(KindId.info(V1Pod.class), "/eviction", List.of("create"));
        }
        if (owned.contains(KindId.of(V1Pod.class))) {
            // A roll stops no member whose replacement a quota would refuse.
            allow(KindId.info(V1ResourceQuota.class), "", List.of("list"));
        }
        // The dashboard lists them. Those of a cluster-scoped object go to a namespace that may not be watched.
        allow(new Resource("", "events", primary.namespaced()), List.of("create", "list", "patch"));
        for (Grant grant : operator.type().getAnnotationsByType(Grant.class)) {
            if (grant.names().length > 0) {
                narrow.add(grant);
            } else {
                allow(new Resource(grant.group(), grant.resource(), !grant.clusterScoped()), List.of(grant.verbs()));
            }
        }
    }

    private void allow(KindInfo kind, String subresource, List<String> allowed) {
        allow(new Resource(kind.id().group(), kind.plural() + subresource, kind.namespaced()), allowed);
    }

    private void allow(Resource resource, List<String> allowed) {
        verbs.computeIfAbsent(resource, first -> new TreeSet<>()).addAll(allowed);
    }
}
