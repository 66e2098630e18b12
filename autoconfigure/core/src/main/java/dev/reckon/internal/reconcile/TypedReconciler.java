package dev.reckon.internal.reconcile;

import dev.reckon.CleanUp;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.internal.cluster.Draft;
import dev.reckon.internal.cluster.LentParts;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.spec.OperatorSpec;
import io.kubernetes.client.common.KubernetesObject;
import org.springframework.util.ClassUtils;

/** A user's reconciler together with its primary's class, so that the rest of a pass needs no casts. */
public final class TypedReconciler<T extends KubernetesObject> {
    private final Reconciler<T> reconciler;
    private final Class<T> type;
    private final boolean observes;
    private final boolean pauses;
    private final boolean shares;

    private TypedReconciler(Reconciler<T> reconciler, Class<T> type, OperatorSpec spec) {
        this.reconciler = reconciler;
        this.type = type;
        // Each costs a copy of the primary, which most reconcilers can do without.
        this.observes = overrides(spec.type(), "observe", KubernetesObject.class, Pass.class);
        this.pauses = overrides(spec.type(), "isPaused", KubernetesObject.class);
        this.shares = spec.sharesPrimaries();
    }

    @SuppressWarnings("unchecked") // The spec took the type from this very reconciler.
    public static <T extends KubernetesObject> TypedReconciler<T> of(Reconciler<T> reconciler, OperatorSpec spec) {
        return new TypedReconciler<>(reconciler, (Class<T>) spec.primary(), spec);
    }

    boolean observes() {
        return observes;
    }

    Draft<?> draft(LentParts lent, StoredObject primary) {
        return Draft.ofPrimary(primary, type, lent);
    }

    public boolean sharesPrimaries() {
        return shares;
    }

    public boolean handles(StoredObject primary) {
        return !shares || reconciler.handles(primary.as(type));
    }

    boolean isPaused(StoredObject primary) {
        return pauses && reconciler.isPaused(primary.as(type));
    }

    void reconcile(Draft<?> draft, Pass pass) throws Exception {
        reconciler.reconcile(type.cast(draft.object()), pass);
    }

    void observe(Draft<?> draft, Pass pass) throws Exception {
        reconciler.observe(type.cast(draft.object()), pass);
    }

    @SuppressWarnings("unchecked") // OperatorSpec checks that both interfaces name one kind.
    void cleanUp(Draft<?> draft, Pass pass) throws Exception {
        ((CleanUp<T>) reconciler).cleanUp(type.cast(draft.object()), pass);
    }

    private static boolean overrides(Class<?> declared, String name, Class<?>... parameters) {
        return ClassUtils.getMethod(declared, name, parameters).getDeclaringClass() != Reconciler.class;
    }
}
