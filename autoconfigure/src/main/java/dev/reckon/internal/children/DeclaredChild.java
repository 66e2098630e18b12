package dev.reckon.internal.children;

import dev.reckon.Child;
import dev.reckon.CustomResource;
import dev.reckon.Ref;
import dev.reckon.internal.json.Codec;
import dev.reckon.internal.json.KindId;
import dev.reckon.internal.json.Raw;
import dev.reckon.internal.json.Trees;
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
    final String id;
    // See ChildRecord.
    long answer;
    // The condition's reason, should this child fail.
    String reason = "ChildFailed";
    // The shortest wait before the server is asked again; null if it refused nothing.
    @Nullable
    Duration retryAfter;

    private final Family family;
    private @Nullable Raw state;
    private @Nullable Standing obstacle;
    private @Nullable Standing readiness;

    DeclaredChild(Family family, Declaration<T> declaration) {
        this.family = family;
        this.declaration = declaration;
        this.placement = declaration.placement();
        this.id = declaration.kind().describe(declaration.ref());
    }

    @Override
    public String name() {
        return declaration.ref().name();
    }

    @Override
    public Optional<T> get() {
        return Optional.ofNullable(state).map(raw -> Codec.decode(raw, declaration.type()));
    }

    @Override
    public boolean isReady() {
        return standing().status() == ChildView.Status.READY;
    }

    @Override
    public Child<T> readyWhen(String what, Predicate<T> ready) {
        readiness = get().filter(ready).isPresent() ? Standing.READY : Standing.waiting("it lacks " + what);
        return this;
    }

    @Override
    public String toString() {
        return id;
    }

    /**
     * Sets the outcome.
     *
     * @param obstacle what keeps it from being ready whatever its state says
     */
    void settle(@Nullable Raw state, @Nullable Standing obstacle) {
        this.state = state;
        this.obstacle = obstacle;
        if (state != null) {
            family.redactor().note(state);
        }
    }

    Standing standing() {
        if (obstacle != null) {
            return obstacle;
        } else if (state == null) {
            return Standing.failed("its write failed");
        } else if (readiness == null) {
            boolean promisesReady = CustomResource.class.isAssignableFrom(declaration.type())
                    && family.access().discovery().resource(state.kind()).hasStatus();
            readiness = Readiness.of(state, promisesReady, this::bindsLate);
        }
        return readiness;
    }

    /** As {@link #standing}, but it never asks the server and so never throws. */
    Standing lastStanding() {
        return obstacle != null || state == null || readiness != null
                ? standing()
                : Standing.waiting("the pass ended before it was looked at");
    }

    private boolean bindsLate(String storageClass) {
        family.access().discovery().declare(KindId.info(V1StorageClass.class));
        Raw found = family.reads().byName(KindId.of(V1StorageClass.class), new Ref("", storageClass));
        return found != null && Trees.text(found.tree(), "volumeBindingMode").equals("WaitForFirstConsumer");
    }
}
