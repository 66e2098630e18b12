package dev.reckon.internal.reconcile.children;

import dev.reckon.Child;
import dev.reckon.CustomResource;
import dev.reckon.Ref;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.view.ChildView;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1StorageClass;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A declared child, and what the pass has made of it. */
final class DeclaredChild<T extends KubernetesObject> implements Child<T> {
    final Declaration<T> declaration;
    final Placement placement;
    final ObjectKey key;
    // See ChildRecord.
    long appliedDigest;
    // The condition's reason, should this child fail.
    String reason = "ChildFailed";
    // The shortest wait before the server is asked again; null if it refused nothing.
    @Nullable
    Duration retryAfter;

    private final Family family;
    private @Nullable StoredObject state;
    private @Nullable ChildStatus obstacle;
    private @Nullable ChildStatus readiness;

    DeclaredChild(Family family, Declaration<T> declaration) {
        this.family = family;
        this.declaration = declaration;
        this.placement = declaration.placement();
        this.key = ObjectKey.of(declaration.kind(), declaration.ref());
    }

    @Override
    public String name() {
        return declaration.ref().name();
    }

    @Override
    public Optional<T> get() {
        return Optional.ofNullable(state).map(stored -> stored.as(declaration.type()));
    }

    @Override
    public boolean isReady() {
        return status().status() == ChildView.Status.READY;
    }

    @Override
    public Child<T> readyWhen(String what, Predicate<T> ready) {
        readiness = get().filter(ready).isPresent() ? ChildStatus.READY : ChildStatus.waiting("it lacks " + what);
        return this;
    }

    @Override
    public String toString() {
        return key.toString();
    }

    /**
     * Sets the outcome.
     *
     * @param obstacle what keeps it from being ready whatever its state says
     */
    void settle(@Nullable StoredObject state, @Nullable ChildStatus obstacle) {
        this.state = state;
        this.obstacle = obstacle;
        if (state != null) {
            family.redactor().note(state);
        }
    }

    ChildStatus status() {
        if (obstacle != null) {
            return obstacle;
        } else if (state == null) {
            return ChildStatus.failed("its write failed");
        } else if (readiness == null) {
            boolean promisesReady = CustomResource.class.isAssignableFrom(declaration.type())
                    && family.cluster().discovery().resource(state.kind()).hasStatus();
            readiness = Readiness.of(state, promisesReady, this::bindsLate);
        }
        return readiness;
    }

    /** As {@link #standing}, but it never asks the server and so never throws. */
    ChildStatus lastStatus() {
        return obstacle != null || state == null || readiness != null
                ? status()
                : ChildStatus.waiting("the pass ended before it was looked at");
    }

    private boolean bindsLate(String storageClass) {
        family.cluster().discovery().declare(KindId.info(V1StorageClass.class));
        StoredObject found = family.reads().byName(KindId.of(V1StorageClass.class), new Ref("", storageClass));
        return found != null && Trees.text(found.tree(), "volumeBindingMode").equals("WaitForFirstConsumer");
    }
}
