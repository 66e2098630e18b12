package dev.reckon.internal.reconcile.children;

import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.codec.Digest;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.decide.Volumes;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields that a child should have, with its marks, ready to be applied. */
public final class DesiredState {
    private final JsonObject body;
    private final Placement placement;
    private final boolean secret;
    private final String stamp;
    private final long digest;
    private final String declared;
    private boolean grown;

    /** Puts the marks on the body, which the caller must not use afterwards. */
    public DesiredState(KindId kind, Ref ref, JsonObject body, Placement placement, ChildMarks marks) {
        this(
                kind.equals(KindId.SECRET),
                kind.equals(KindId.JOB) ? Long.toHexString(Digest.of(body)) : "",
                ref,
                body,
                placement,
                marks);
    }

    private DesiredState(
            boolean secret, String declared, Ref ref, JsonObject body, Placement placement, ChildMarks marks) {
        this.declared = declared;
        this.placement = placement.of(body);
        marks.mark(body, ref, this.placement);
        this.body = body;
        this.secret = secret;
        this.digest = Digest.of(body);
        this.stamp = Long.toHexString(secret ? Digest.of(withoutValues(body)) : digest);
        Trees.ensure(body, "metadata", "annotations").addProperty(Marks.DIGEST, stamp);
    }

    /** Adds marks that follow from its fields, and so are no part of its digest. Returns this. */
    public DesiredState annotated(Map<String, String> more) {
        more.forEach(Trees.ensure(body, "metadata", "annotations")::addProperty);
        return this;
    }

    /** Returns the same fields with the marks of another placement. */
    public DesiredState at(Ref ref, Placement other, ChildMarks marks) {
        return new DesiredState(secret, declared, ref, body.deepCopy(), other, marks);
    }

    /**
     * Returns this for a claim that someone else has grown beyond it, as an auto-resizer does. A claim cannot shrink,
     * so the declared size counts as a minimum. A size that the reconciler itself has lowered is left for the server to
     * refuse.
     */
    public DesiredState keepingGrowthOf(@Nullable StoredObject claim, String manager, ChildMarks marks) {
        if (claim == null || !claim.kind().is("", "PersistentVolumeClaim")) {
            return this;
        }
        String stored = Trees.text(claim.tree("spec"), "resources", "requests", "storage");
        boolean byAnother = claim.managedFields().stream()
                .anyMatch(entry -> !entry.isApplyBy(manager)
                        && Trees.object(entry.fields(), "f:spec", "f:resources", "f:requests")
                                .has("f:storage"));
        if (!byAnother || !Volumes.isLarger(stored, Volumes.sizeOf(body))) {
            return this;
        }
        JsonObject larger = body.deepCopy();
        Trees.ensure(larger, "spec", "resources", "requests").addProperty("storage", stored);
        DesiredState state = new DesiredState(false, declared, claim.ref(), larger, placement, marks);
        state.grown = true;
        return state;
    }

    /**
     * Returns this for a StatefulSet whose claim templates are smaller than declared. They cannot be changed, so they
     * stay as they are, and the claims are grown one by one.
     */
    public DesiredState keepingTemplatesOf(@Nullable StoredObject set, ChildMarks marks) {
        if (set == null
                || !set.kind().is("apps", "StatefulSet")
                || !Trees.object(body, "spec").has("volumeClaimTemplates")) {
            return this;
        }
        JsonObject kept = body.deepCopy();
        Map<String, JsonObject> stored = Volumes.templatesOf(set.tree("spec"));
        Volumes.templatesOf(Trees.object(kept, "spec")).forEach((name, template) -> {
            String size = Volumes.sizeOf(stored.get(name));
            if (Volumes.isLarger(Volumes.sizeOf(template), size)) {
                Trees.ensure(template, "spec", "resources", "requests").addProperty("storage", size);
            }
        });
        return kept.equals(body) ? this : new DesiredState(false, declared, set.ref(), kept, placement, marks);
    }

    /**
     * Returns whether this is a claim whose size someone else has raised. That writer must remain an owner of the
     * field.
     */
    public boolean isGrown() {
        return grown;
    }

    /** Returns whether this is a binding whose role is not that of the one which exists. */
    public boolean regrants(@Nullable StoredObject binding) {
        return binding != null
                && Stake.isGrant(binding.kind())
                && Stream.of("kind", "name")
                        .anyMatch(field ->
                                !Trees.text(body, "roleRef", field).equals(Trees.text(binding.tree("roleRef"), field)));
    }

    public JsonObject body() {
        return body;
    }

    public Placement placement() {
        return placement;
    }

    /** For a Job, returns a digest of its fields without the marks, which a restore changes. */
    public String declared() {
        return declared;
    }

    /**
     * Returns a digest of these fields together with a stored object, without its status. The digest is never stored in
     * the cluster.
     */
    public long against(@Nullable StoredObject state) {
        return state == null
                ? digest
                : Digest.combine(Digest.combine(digest, state.uid().hashCode()), state.digestWithoutStatus());
    }

    /** Returns whether the object alone proves that applying would change nothing. */
    public boolean isMetBy(StoredObject state, String manager) {
        return !revises(state) && Coverage.isComplete(body, state, manager);
    }

    /** Returns whether an object was last applied from another declaration, as opposed to having drifted. */
    boolean revises(StoredObject state) {
        return !stamp.equals(state.annotations().get(Marks.DIGEST)) || (secret && !hasValues(state));
    }

    private boolean hasValues(StoredObject state) {
        JsonObject stored = state.tree("data");
        return Trees.object(body, "data").entrySet().stream()
                .allMatch(member -> Trees.text(member.getValue()).equals(Trees.text(stored, member.getKey())));
    }

    // Annotations show up in places where Secret values do not, and a digest would let a weak password be guessed.
    private static JsonObject withoutValues(JsonObject secret) {
        JsonObject copy = secret.deepCopy();
        Trees.object(copy, "data").entrySet().forEach(member -> member.setValue(JsonNull.INSTANCE));
        return copy;
    }
}
