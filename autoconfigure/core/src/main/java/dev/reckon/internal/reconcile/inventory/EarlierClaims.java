package dev.reckon.internal.reconcile.inventory;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.client.Resource;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.decide.Volumes;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.DeclaredChild;
import dev.reckon.internal.reconcile.children.DesiredState;
import dev.reckon.internal.reconcile.children.Site;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import java.time.Duration;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Guards the claims that a StatefulSet is about to take, where they are all that is left of an earlier primary. Nothing
 * else then tells that the data in them needs the old {@code once} Secrets.
 */
public record EarlierClaims(Site site, OnceChildren once) {
    private static final Resource CLAIMS = Resource.builtIn(V1PersistentVolumeClaim.class);
    // Each costs a request.
    private static final int MOST_ORDINALS = 16;

    /**
     * Returns the refusal of a child that is about to be created or scaled up, if it would put a new Secret over old
     * data.
     */
    @Nullable
    Decision verdict(DeclaredChild<?> child, @Nullable StoredObject holder, DesiredState desired) {
        JsonObject spec = Trees.object(desired.body(), "spec");
        if (!Stake.leavesClaims(child.kind, spec)
                || !site.reads().feeds().mayOwn(KindId.SECRET)
                || child.wanted().firstUnreadyNeed() != null) {
            return null;
        }
        long replicas = Trees.number(spec, 1, "replicas");
        StoredObject claim = holder == null
                ? firstClaim(child.ref, spec, 0, Math.max(replicas, 1))
                : once.secrets().isEmpty()
                        ? null
                        : firstClaim(child.ref, spec, Trees.number(holder.tree("spec"), 1, "replicas"), replicas);
        if (claim == null || (once.claimsIn().contains(child.ref.namespace()) && mayBeOwn(claim))) {
            return null;
        } else if (once.secrets().isEmpty()) {
            once.inheritClaimsIn(child.ref.namespace());
        }
        return once.secrets().stream()
                .filter(secret -> isUntouched(secret) && !claim.isNewerThan(secret))
                .findFirst()
                .map(secret ->
                        new Decision.Refuse(Why.CLAIM_IS_OLDER.of(claim.ref().name(), secret.key()), Duration.ZERO))
                .orElse(null);
    }

    /**
     * A claim may have been made beside a Secret of this primary, unless it is older than the primary and all those.
     */
    private boolean mayBeOwn(StoredObject claim) {
        return !site.ownership().owner().isNewerThan(claim)
                || once.secrets().stream().anyMatch(secret -> !isUntouched(secret) || !secret.isNewerThan(claim));
    }

    private @Nullable StoredObject firstClaim(Ref set, JsonObject spec, long from, long to) {
        if (from >= to || !site.cluster().permissions().allow("get", CLAIMS, new Ref(set.namespace(), ""))) {
            return null;
        }
        long first = Trees.number(spec, 0, "ordinals", "start");
        return LongStream.range(first + from, first + to)
                .limit(MOST_ORDINALS)
                .boxed()
                .flatMap(ordinal -> Volumes.templatesOf(spec).keySet().stream()
                        .map(template -> template + "-" + set.name() + "-" + ordinal))
                .map(name -> site.cluster().transport().get(CLAIMS, new Ref(set.namespace(), name)))
                .filter(claim -> claim != null
                        && !claim.isDeleting()
                        && !site.ownership().isOurs(claim))
                .findFirst()
                .orElse(null);
    }

    private boolean isUntouched(StoredObject secret) {
        String manager = site.ownership().manager();
        return secret.appliedBy(manager) != null
                && secret.managedFields().stream()
                        .allMatch(entry -> entry.manager().equals(manager));
    }
}
