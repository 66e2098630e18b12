package dev.reckon.internal.reconcile.children;

import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Call;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.decide.OwnerMark;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.spec.OperatorSpec;
import java.time.Duration;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Decides whether an object that is not a child may become one. */
final class Adoption {
    /**
     * Why it may not.
     *
     * @param retryAfter when to look again; null if a watch will tell
     */
    record Refusal(String why, @Nullable Duration retryAfter) {}

    private static final String FOREIGN = "it already exists, and does not belong to this resource";

    private final KubeCluster cluster;
    private final TrackedReads reads;
    private final Ownership ownership;
    private final Collection<OperatorSpec> reconcilers;

    Adoption(KubeCluster cluster, TrackedReads reads, Ownership ownership, Collection<OperatorSpec> reconcilers) {
        this.cluster = cluster;
        this.reads = reads;
        this.ownership = ownership;
        this.reconcilers = reconcilers;
    }

    /** Returns null if the object is free, and the child is declared with {@code ADOPT}. */
    @Nullable
    Refusal refusal(StoredObject object, boolean adopt) {
        String reconciler = object.labels().get(Marks.RECONCILER);
        boolean copy = OwnerMark.isCopy(object);
        if (ownership.owner().uid().equals(object.ownerUid()) && reconciler != null && !copy) {
            return new Refusal(
                    "it already exists, and belongs to the reconciler " + reconciler
                            + ". If this one had that name, add formerNames = \"" + reconciler + "\" to its @Operator",
                    null);
        } else if (object.hasController() || ownership.owner().uid().equals(object.ownerUid())) {
            return new Refusal(FOREIGN + " but to another. Give the child another name", null);
        } else if (!adopt) {
            return new Refusal(FOREIGN + ". Give the child another name, or declare it with ChildOption.ADOPT", null);
        }
        OwnerMark mark = copy ? null : OwnerMark.storedOn(object);
        return mark == null ? null : unlessGone(mark, object.annotations().get(Marks.OWNER_API_VERSION));
    }

    /** An owner counts by its name, because after a restore it has another UID and will take the object back. */
    private @Nullable Refusal unlessGone(OwnerMark owner, @Nullable String apiVersion) {
        KindId marked = apiVersion == null ? null : KindId.parse(apiVersion, owner.kind());
        String claimed = FOREIGN + " but to " + owner.stored();
        for (OperatorSpec spec : reconcilers) {
            KindId kind = spec.primaryKind();
            if (kind.is(marked == null ? kind.group() : marked.group(), owner.kind())) {
                StoredObject living = reads.byName(kind, owner.ref());
                return living == null || living.uid().equals(ownership.owner().uid())
                        ? null
                        : new Refusal(claimed, null);
            }
        }
        String unknown = claimed + ", which this operator cannot look up. If that is gone, remove the annotation "
                + Marks.OWNER + " from it";
        if (marked == null) {
            return new Refusal(unknown, null);
        }
        try {
            cluster.discovery()
                    .declare(new KindId.KindInfo(
                            marked,
                            KindId.plural(marked.name()),
                            !owner.ref().namespace().isEmpty()));
            cluster.transport()
                    .send(Call.get(cluster.discovery().resource(marked), owner.ref())
                            .optional());
            return new Refusal(claimed, Duration.ofSeconds(1));
        } catch (ApiFailure failure) {
            return failure.is(ApiFailure.Meaning.GONE) ? null : new Refusal(unknown, Duration.ofSeconds(1));
        }
    }
}
