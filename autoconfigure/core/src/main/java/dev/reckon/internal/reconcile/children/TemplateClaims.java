package dev.reckon.internal.reconcile.children;

import com.google.gson.JsonObject;
import dev.reckon.ChildOption;
import dev.reckon.Ref;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Volumes;
import dev.reckon.internal.decide.Why;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.record.Notes;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Grows the claims of a StatefulSet to the size that its templates are declared with. Kubernetes uses a template only
 * for new claims.
 */
final class TemplateClaims {
    private static final KindId CLAIM = KindId.of(V1PersistentVolumeClaim.class);
    private static final String SETS = "sets";

    private final KubeCluster cluster;
    private final TrackedReads reads;
    private final ObjectWriter writer;
    private final Notes record;

    TemplateClaims(KubeCluster cluster, TrackedReads reads, ObjectWriter writer, Notes record) {
        this.cluster = cluster;
        this.reads = reads;
        this.writer = writer;
        this.record = record;
    }

    /**
     * Call it before a StatefulSet is written. If that recreates it, only the note shows that its claims may be too
     * small.
     */
    void beforeWrite(DeclaredChild<?> set, JsonObject spec) {
        StoredObject state = reads.child(set.kind, set.ref);
        if (state != null && set.declaration.options().contains(ChildOption.RECREATE) && hasGrown(spec, state)) {
            note(set.ref, true);
        }
    }

    /** Grows what is too small, and keeps the StatefulSet from being ready until all its claims have their size. */
    void grow(DeclaredChild<?> set, JsonObject spec) {
        StoredObject state = set.state();
        if (state == null
                || state.isDeleting()
                || !set.isUpToDate()
                || !(hasGrown(spec, state) || noted().contains(Marks.name(set.ref)))) {
            return;
        }
        cluster.discovery().declare(KindId.info(V1PersistentVolumeClaim.class));
        List<Decision> obstacles = new ArrayList<>();
        long first = Trees.number(spec, 0, "ordinals", "start");
        long end = first + Trees.number(state.tree("spec"), 1, "replicas");
        Volumes.templatesOf(spec).forEach((name, template) -> {
            // The claims that a scale-down has left follow those that are in use.
            for (long ordinal = first; ; ordinal++) {
                Ref ref = new Ref(set.ref.namespace(), name + "-" + set.ref.name() + "-" + ordinal);
                if (!Stream.of("list", "watch", "patch")
                        .allMatch(verb -> cluster.permissions()
                                .allow(verb, cluster.discovery().resource(CLAIM), new Ref(ref.namespace(), "")))) {
                    obstacles.add(
                            refusal(ref, template, "the operator may not change claims. Apply the generated RBAC"));
                    return;
                }
                StoredObject claim = reads.byName(CLAIM, ref);
                if (claim == null && ordinal >= end) {
                    return;
                } else if (claim != null) {
                    Decision obstacle = grow(claim, template);
                    // The file system of one that no Pod mounts grows only when it is used again.
                    if (obstacle instanceof Decision.Refuse || (obstacle != null && ordinal < end)) {
                        obstacles.add(obstacle);
                    }
                }
            }
        });
        obstacles.stream()
                .min(Comparator.comparing(each -> each instanceof Decision.Hold))
                .ifPresentOrElse(obstacle -> set.settle(obstacle, state, true), () -> note(set.ref, false));
    }

    private @Nullable Decision grow(StoredObject claim, JsonObject template) {
        StoredObject grown = claim;
        if (Volumes.isLarger(Volumes.sizeOf(template), Volumes.sizeOf(claim.tree()))) {
            if (!Trees.text(claim.tree("status"), "phase").equals("Bound")) {
                return new Decision.Hold(Why.CLAIM_GROWS.of(claim.ref().name(), "it can grow only once it is Bound"));
            }
            JsonObject patch = new JsonObject();
            Trees.ensure(patch, "spec", "resources", "requests").addProperty("storage", Volumes.sizeOf(template));
            try {
                grown = writer.patch(claim, patch, false);
            } catch (ApiFailure failure) {
                if (failure.code() != 403 && !failure.is(ApiFailure.Meaning.INVALID)) {
                    throw failure;
                }
                return refusal(claim.ref(), template, failure.explanation());
            }
        }
        String growth = Volumes.growthOf(grown);
        return growth == null
                ? null
                : new Decision.Hold(Why.CLAIM_GROWS.of(claim.ref().name(), growth));
    }

    private static Decision refusal(Ref claim, JsonObject template, String why) {
        return new Decision.Refuse(
                Why.CLAIM_CANNOT_GROW.of(claim.name(), Volumes.sizeOf(template), why), Duration.ZERO);
    }

    private static boolean hasGrown(JsonObject spec, StoredObject set) {
        Map<String, JsonObject> stored = Volumes.templatesOf(set.tree("spec"));
        return Volumes.templatesOf(spec).entrySet().stream()
                .anyMatch(each ->
                        Volumes.isLarger(Volumes.sizeOf(each.getValue()), Volumes.sizeOf(stored.get(each.getKey()))));
    }

    private Set<String> noted() {
        return Trees.texts(record.get(NoteId.GROWING), SETS);
    }

    private void note(Ref set, boolean growing) {
        Set<String> sets = noted();
        if (growing ? sets.add(Marks.name(set)) : sets.remove(Marks.name(set))) {
            record.putTexts(NoteId.GROWING, SETS, sets);
        }
    }
}
