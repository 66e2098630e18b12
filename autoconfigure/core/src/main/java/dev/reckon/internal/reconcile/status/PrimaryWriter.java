package dev.reckon.internal.reconcile.status;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.cluster.Attempts;
import dev.reckon.internal.cluster.Draft;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.cluster.Superseded;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.cluster.WriteResult.Verb;
import dev.reckon.internal.codec.Digest;
import dev.reckon.internal.codec.MergePatch;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.Conditions;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.spec.OperatorSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One pass's writes to its primary. Each is locked on the version before it. After a conflict, it is sent again only if
 * the spec is the one that the pass saw and no one touched its fields.
 */
public final class PrimaryWriter {

    /** Digests of the last patches that changed nothing, each with the state that it did not change; 0 for none. */
    public record NoOps(long resource, long status, long at) {
        public static final NoOps NONE = new NoOps(0, 0, 0);
        private static final long LIFETIME = Duration.ofMinutes(1).toNanos();

        /** They may rest on a schema that prunes a field, and a CRD can change. */
        public NoOps unlessStale(boolean resync, long now) {
            return resync || now - at > LIFETIME ? NONE : this;
        }
    }

    private final KubeCluster cluster;
    private final ObjectWriter writer;
    private final OperatorSpec spec;

    private final StoredObject seen;
    private final boolean hasStatus;
    private StoredObject current;
    private StoredObject accounted;
    // The state against which the reconciler's changes of the status are made.
    private StoredObject statusBase;
    private NoOps noOps;
    private boolean raced;
    private boolean overtaken;
    private boolean inDoubt;
    private boolean keepsGeneration;
    private Predicate<StoredObject> ours = state -> true;

    public PrimaryWriter(KubeCluster cluster, ObjectWriter writer, OperatorSpec spec, NoOps noOps, StoredObject seen) {
        this.cluster = cluster;
        this.writer = writer;
        this.spec = spec;
        this.noOps = noOps;
        this.seen = seen;
        this.hasStatus = cluster.discovery().resource(seen.kind()).hasStatus();
        this.current = seen;
        this.accounted = seen;
        this.statusBase = seen;
    }

    /** Returns a digest of whatever in a primary calls for a pass when it changes. */
    public static long fingerprint(StoredObject primary, boolean withStatus) {
        return withStatus
                ? Digest.combine(primary.digestWithoutStatus(), primary.statusDigest())
                : primary.digestWithoutStatus();
    }

    /** Returns whether the generation moved. Without a status subresource, status moves it too, so it says nothing. */
    public static boolean isNewGeneration(StoredObject before, StoredObject after, boolean hasStatus) {
        return before.contentDigest() != after.contentDigest()
                || (hasStatus && before.generation() != after.generation());
    }

    /** Returns the newest state known to this pass. */
    public StoredObject current() {
        return current;
    }

    /** Returns the newest state that holds nothing but what the pass saw and what it wrote. */
    public StoredObject accounted() {
        return accounted;
    }

    /** Returns whether a write to the primary got no answer, and so may land at any time. */
    public boolean isInDoubt() {
        return inDoubt;
    }

    /** Follows every write of the pass, since the reconciler may also update its primary by hand. */
    public void follow(WriteResult write) {
        StoredObject before = write.before();
        StoredObject after = write.after();
        if (before == null || !before.uid().equals(seen.uid())) {
            return;
        }
        inDoubt |= write.outcome() == WriteResult.Outcome.UNKNOWN;
        if (write.isChange() && (after == null || write.verb() == Verb.DELETE)) {
            overtaken = true;
        } else if (write.isChange() && after != null) {
            if (!before.version().equals(current.version())) {
                adopt(before);
            }
            accounted = accounted.version().equals(before.version()) ? after : accounted;
            current = after;
        }
    }

    public NoOps noOps() {
        return noOps;
    }

    /** Returns whether it has this reconciler's finalizer, under any of its names. */
    public boolean hasFinalizer() {
        return !Collections.disjoint(current.finalizers(), spec.finalizers());
    }

    /** Returns the generation that the stored condition was computed from, or 0. */
    public long reportedGeneration() {
        JsonObject status = spec.keepsCondition() ? seen.tree("status") : new JsonObject();
        long overall = spec.keepsObservedGeneration() ? Trees.number(status, 0, "observedGeneration") : 0;
        return Trees.number(Conditions.find(status, spec.condition()), overall, "observedGeneration");
    }

    /**
     * If told to, makes the status go on naming the generation that it names now, as this pass did not act on a later
     * one.
     */
    public void keepGeneration(boolean keep) {
        keepsGeneration |= keep;
    }

    /** Ends the writes once someone else's change makes the primary fail a test. */
    public void onlyWhile(Predicate<StoredObject> test) {
        ours = test;
    }

    public boolean hasStatusSubresource() {
        return hasStatus;
    }

    public boolean hasScaleSubresource() {
        return cluster.discovery().resource(seen.kind()).scales();
    }

    /**
     * Sends a patch at once, unless it is empty. It is built anew from {@link #current} after each conflict.
     *
     * @param regardless whether to send it although the primary has been edited or is being deleted
     */
    public void patchNow(boolean toStatus, Supplier<JsonObject> build, boolean regardless) {
        if (!regardless) {
            send(toStatus, build);
            return;
        }
        Attempts.untilDone(seen, lost -> {
            catchUp(lost);
            JsonObject patch = build.get();
            if (!patch.isEmpty()) {
                patch(toStatus, patch);
            }
            return current;
        });
    }

    /**
     * Stores changes of the status at once, under the generation that this pass works from, whatever has happened to
     * the primary since. The rest of the pass takes them for the status that it began with.
     */
    public void checkpoint(JsonObject edit, Collection<WantedCondition> conditions) {
        patchNow(
                hasStatus,
                () -> {
                    // With no status subresource, this very write raises the generation.
                    long generation = hasStatus || overtaken ? seen.generation() : current.generation() + 1;
                    return withStatus(
                            new JsonObject(),
                            new StatusPatch(spec, edit, conditions)
                                    .over(
                                            current.tree("status"),
                                            generation,
                                            cluster.clocks().now()));
                },
                true);
        statusBase = current;
    }

    /** Makes the condition False at once, if it says that the present generation is ready. */
    public void withdrawReady(String message) {
        JsonObject ready = spec.keepsCondition() ? Conditions.find(current.tree("status"), spec.condition()) : null;
        if (Trees.text(ready, "status").equals("True") && reportedGeneration() == seen.generation()) {
            checkpoint(new JsonObject(), List.of(new WantedCondition(spec.condition(), false, "Waiting", message)));
        }
    }

    /** Adds or removes this reconciler's finalizer, and leaves the others as they are at that moment. */
    public void finalizer(boolean wanted) {
        if (wanted && current.isDeleting() && hasFinalizer()) {
            // The server takes no new one now, and a former one does as well.
            return;
        }
        replaceFinalizers(spec.finalizers(), wanted);
    }

    /** Leaves the finalizers of a former operator, to which the primary may have gone back. */
    public void removeOwnFinalizer() {
        replaceFinalizers(spec.ownFinalizers(), false);
    }

    public boolean hasOwnFinalizer() {
        return !Collections.disjoint(current.finalizers(), spec.ownFinalizers());
    }

    private void replaceFinalizers(List<String> replaced, boolean wanted) {
        send(false, () -> {
            List<String> finalizers = new ArrayList<>(current.finalizers());
            String ours = Marks.finalizer(spec.name());
            finalizers.removeIf(each -> replaced.contains(each) && !(wanted && each.equals(ours)));
            if (wanted && !finalizers.contains(ours)) {
                finalizers.add(ours);
            }
            return finalizers.equals(current.finalizers())
                    ? new JsonObject()
                    : Trees.holding("metadata", Trees.holding("finalizers", Trees.strings(finalizers)));
        });
    }

    /**
     * Asks the server whether the primary has been deleted since the pass began, and throws {@link Superseded} if so.
     *
     * @param unedited whether its spec must also be the one that this pass works from
     */
    public void confirmAlive(boolean unedited) {
        StoredObject live = cluster.caches().readLive(seen.kind(), seen.ref());
        if (live == null || !live.uid().equals(seen.uid()) || live.isDeleting() != seen.isDeleting()) {
            throw new Superseded(seen + " is being deleted.");
        } else if (unedited && live.contentDigest() != seen.contentDigest()) {
            throw new Superseded(seen + " changed during the pass.");
        }
    }

    /** Writes the resource, then the status with its conditions, and skips whichever has nothing new. */
    public void finish(Draft.Patches patches, Collection<WantedCondition> conditions) {
        if (hasStatus) {
            send(false, () -> resourcePatch(patches.resource()));
            send(
                    true,
                    () -> withStatus(
                            new JsonObject(), statusPatch(patches.status(), conditions, current.generation())));
            return;
        }
        send(false, () -> {
            JsonObject patch = resourcePatch(patches.resource());
            boolean contentChanges = patch.size() > (patch.has("metadata") ? 1 : 0);
            if (!contentChanges
                    && statusPatch(patches.status(), conditions, current.generation())
                            .isEmpty()) {
                return patch;
            }
            // With no status subresource, a status write raises the generation, so the status names the next one.
            return withStatus(patch, statusPatch(patches.status(), conditions, current.generation() + 1));
        });
    }

    private void send(boolean toStatus, Supplier<JsonObject> build) {
        Attempts.untilDone(seen, lost -> {
            catchUp(lost);
            if (overtaken) {
                throw new Superseded(seen + " changed during the pass.");
            }
            JsonObject patch = build.get();
            // A schema that prunes a field, or a webhook that undoes it, makes the same patch look needed on every
            // pass.
            long known = toStatus ? noOps.status() : noOps.resource();
            if (!patch.isEmpty() && known != 0 && known == requestDigest(patch)) {
                writer.skip(toStatus ? Verb.STATUS : Verb.PATCH, current);
            } else if (!patch.isEmpty()) {
                patch(toStatus, patch);
            }
            return current;
        });
    }

    private void patch(boolean toStatus, JsonObject patch) {
        StoredObject before = current;
        StoredObject after;
        try {
            after = writer.patch(before, patch, toStatus);
        } catch (ApiFailure failure) {
            if (failure.code() == 404) {
                // Its CRD may have lost the status subresource.
                cluster.discovery().refresh(seen.kind());
            }
            throw failure;
        }
        if (!hasStatus && patch.has("status") && cluster.hasGainedStatus(before, after)) {
            throw new Superseded(seen.kind().name() + " has gained the status subresource.");
        } else if (after.version().equals(before.version())) {
            long digest = requestDigest(patch);
            noOps = new NoOps(
                    toStatus ? noOps.resource() : digest,
                    toStatus ? digest : noOps.status(),
                    cluster.clocks().nanos());
        }
    }

    /** Reads the primary anew after a write to it has lost a race. */
    private void catchUp(@Nullable ApiFailure lost) {
        if (lost == null) {
            return;
        }
        StoredObject live = cluster.caches().readLive(seen.kind(), seen.ref());
        if (live == null || !live.uid().equals(seen.uid())) {
            throw new Superseded(seen + " was deleted during the pass.");
        }
        adopt(live);
        overtaken |= lost.code() == 404;
    }

    /** Moves on to a state that someone else wrote. */
    private void adopt(StoredObject live) {
        raced = true;
        overtaken |= isNewGeneration(current, live, hasStatus)
                || live.isDeleting() != current.isDeleting()
                || !ours.test(live);
        boolean nothingOfNote = fingerprint(live, spec.wakeOnStatus()) == fingerprint(current, spec.wakeOnStatus());
        if (!overtaken && nothingOfNote && accounted.version().equals(current.version())) {
            accounted = live;
        }
        current = live;
    }

    private JsonObject resourcePatch(JsonObject edit) {
        JsonObject patch = edit.deepCopy();
        if (raced && !patch.isEmpty() && MergePatch.touches(patch, seen.tree(), current.tree())) {
            throw new Superseded("Someone else changed the same fields of " + seen + " during the pass.");
        }
        if (Trees.object(patch, "metadata").has("finalizers")
                && current.finalizers().contains(Marks.finalizer(spec.name()))) {
            // The reconciler's copy may date from before our own finalizer was added.
            JsonArray finalizers = Trees.array(patch, "metadata", "finalizers");
            if (!finalizers.contains(new JsonPrimitive(Marks.finalizer(spec.name())))) {
                finalizers.add(Marks.finalizer(spec.name()));
            }
            Trees.ensure(patch, "metadata").add("finalizers", finalizers);
        }
        return patch;
    }

    private JsonObject statusPatch(JsonObject edit, Collection<WantedCondition> conditions, long newest) {
        StatusPatch patch = new StatusPatch(spec, edit, conditions);
        JsonObject stored = current.tree("status");
        if (raced && patch.isContested(statusBase.tree("status"), stored)) {
            throw new Superseded("Someone else changed the status of " + seen + " during the pass.");
        }
        return patch.over(
                stored,
                keepsGeneration ? reportedGeneration() : newest,
                cluster.clocks().now());
    }

    private long requestDigest(JsonObject patch) {
        JsonObject timeless = patch.deepCopy();
        Trees.ensure(timeless, "metadata").remove("resourceVersion");
        Trees.array(timeless, "status", "conditions")
                .forEach(each -> Trees.object(each).remove("lastTransitionTime"));
        return Digest.combine(Digest.of(timeless), fingerprint(current, true));
    }

    private static JsonObject withStatus(JsonObject patch, JsonObject status) {
        if (!status.isEmpty()) {
            patch.add("status", status);
        }
        return patch;
    }
}
