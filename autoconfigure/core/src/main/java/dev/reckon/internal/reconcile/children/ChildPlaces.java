package dev.reckon.internal.reconcile.children;

import static java.util.Objects.requireNonNull;

import dev.reckon.ClusterException;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Names;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.reconcile.inventory.ChildKinds;
import dev.reckon.internal.spec.OperatorSpec;
import io.kubernetes.client.common.KubernetesObject;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Says where in one cluster a pass may put a child, and has the child's kind watched before that. */
public final class ChildPlaces {
    static final Decision CLUSTER_AWAY = new Decision.Hold(Why.CLUSTER_AWAY.of());

    private final Site site;
    private final OperatorSpec spec;
    private final Ownership ownership;
    private final PassGuard guard;
    private final ChildKinds kinds;
    private final Runnable onNewKind;
    private final Map<KindId, ApiFailure> unwatchable = new HashMap<>(0);

    /** @param onNewKind runs once the children of one more kind can be seen */
    ChildPlaces(Site site, PassGuard guard, ChildKinds kinds, Runnable onNewKind) {
        this.site = site;
        this.spec = site.reads().feeds().spec();
        this.ownership = site.ownership();
        this.guard = guard;
        this.kinds = kinds;
        this.onNewKind = onNewKind;
    }

    /**
     * Returns where a child belongs. One of a kind that cannot be watched is not made, but it still stands for the
     * child of its name in another version.
     */
    public Ref locate(Class<?> type, KindId kind, Ref given) {
        String home = site.link().namespace();
        if (obstacleTo(type, kind) != null) {
            return site.reads().searchable().stream()
                    .filter(other -> other.is(kind.group(), kind.name()))
                    .findFirst()
                    .map(other -> site.cluster().locate(other, given, home))
                    .orElse(given);
        }
        Ref ref = site.cluster().locate(kind, given, home);
        if (spec.confineChildren()
                && !ownership.isRemote()
                && !ref.namespace().isEmpty()
                && !ref.namespace().equals(home)) {
            throw new TerminalException(
                    "The child " + kind.describe(ref) + " must be in the namespace " + home
                            + ". Remove the namespace from its template. If the reconciler itself chooses that namespace, set confineChildren = false in its @Operator.");
        } else if (!requireNonNull(site.reads().childFeed(kind)).covers(ref)) {
            throw new TerminalException(
                    "The child " + kind.describe(ref)
                            + " is outside the operator's scope. Add its namespace to reckon.namespaces, or label it for reckon.namespace-selector.");
        }
        return ref;
    }

    /** As {@link #locate}, for a declared child. One that no namespace can hold is refused later, and alone. */
    Ref place(Class<?> type, KindId kind, Ref given) {
        return Names.flawOfNamespace(given.namespace()) != null
                        && obstacleTo(type, kind) == null
                        && site.cluster().discovery().isNamespaced(kind)
                ? given
                : locate(type, kind, given);
    }

    /** Throws unless the children of a kind can be counted. */
    public void requireWatched(Class<?> type, KindId kind) {
        Decision obstacle = obstacleTo(type, kind);
        if (obstacle != null) {
            throw unwatchable.containsKey(kind)
                    ? unwatchable.get(kind)
                    : new ClusterException(
                            503,
                            "Cannot list " + kind.name() + ObjectKey.place(site.name())
                                    + ", which cannot be used now.");
        }
    }

    /** Notes the kinds of many objects in one step, which would otherwise take one each. */
    void expect(Collection<? extends KubernetesObject> objects) {
        for (KubernetesObject object : objects) {
            KindId kind = KindId.of(object);
            if (!site.reads().feeds().owned().containsKey(kind)
                    && site.reads().feeds().mayOwn(kind)
                    && obstacleTo(object.getClass(), kind) == null) {
                kinds.add(kind);
            }
        }
        site.link().attempt(kinds::store);
    }

    /**
     * Has a kind of children watched unless it is, and returns why that cannot be, if it cannot. It throws if the kind
     * is not owned.
     */
    @Nullable
    Decision obstacleTo(Class<?> type, KindId kind) {
        guard.checkCurrent();
        KindId owned = ownership.isRemote() ? spec.ownedRemotely(type, kind) : spec.owned(type, kind);
        if (!site.link().attempt(() -> watch(owned))) {
            return CLUSTER_AWAY;
        }
        ApiFailure failure = unwatchable.get(kind);
        return failure == null
                ? null
                : new Decision.Refuse(
                        Why.REFUSED.of("its kind cannot be watched. " + failure.getMessage()), Duration.ZERO);
    }

    private void watch(KindId kind) {
        if (site.reads().childFeed(kind) != null || unwatchable.containsKey(kind)) {
            return;
        }
        try {
            site.cluster().discovery().declare(kind);
            site.reads().watchChildren(kind);
        } catch (ApiFailure failure) {
            if (!failure.isAboutItsKind()) {
                throw failure;
            }
            unwatchable.put(kind, failure);
            return;
        }
        onNewKind.run();
    }
}
