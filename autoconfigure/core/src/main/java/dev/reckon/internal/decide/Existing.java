package dev.reckon.internal.decide;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.codec.UnfitObjectException;
import dev.reckon.internal.model.Conditions;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import java.util.Set;
import java.util.stream.Stream;

/** What the rules for removal know of a child that exists. */
public final class Existing {
    private final StoredObject state;
    private final Placement placement;
    private final JsonObject spec;
    private final JsonObject status;
    private final Stake stake;

    public Existing(StoredObject state) {
        this(state, Placement.storedOn(state));
    }

    /** Takes the placement from a declaration, which the stored child may not show yet. */
    public Existing(StoredObject state, Placement placement) {
        this.state = state;
        this.placement = placement;
        this.spec = read("spec");
        this.status = read("status");
        this.stake = Stake.of(state.kind(), spec, status);
    }

    public StoredObject state() {
        return state;
    }

    public ObjectKey key() {
        return state.key();
    }

    public Placement placement() {
        return placement;
    }

    public Stake stake() {
        return stake;
    }

    /** Returns whether it was declared with {@code once}. The marks of data and of a retained child do not tell. */
    public boolean isOnce() {
        return placement.wasDeclared() && !placement.mayPrune() && !placement.retain() && stake != Stake.DATA;
    }

    /** Returns whether it has a password that is true outside the cluster. */
    public boolean isCredential() {
        return state.annotations().containsKey(Marks.CREDENTIAL);
    }

    public boolean leavesClaims() {
        return Stake.leavesClaims(state.kind(), spec);
    }

    /** Returns whether Pods of it run or will run. Any custom resource may have some. */
    public boolean runs() {
        return switch (stake) {
            case RUNNING_POD, RUNNING_JOB, MAY_HOLD_DATA -> true;
            case NOTHING ->
                spec.has("jobTemplate")
                        || (Workloads.serves(key()) && !state.kind().is("", "Pod"));
            case GRANT, DATA -> false;
        };
    }

    /** Returns whether it is known to run Pods that serve. */
    public boolean isWorkload() {
        return runs()
                && (Workloads.serves(key())
                        || (!state.kind().isBuiltIn() && Trees.at(spec, "template", "spec", "containers") != null));
    }

    public boolean hasOldPods() {
        return Workloads.hasOldPods(status);
    }

    /** Returns whether its status has a Ready condition that is true. */
    public boolean saysReady() {
        return Conditions.isTrue(status, "Ready");
    }

    public boolean hasStatus() {
        return !status.isEmpty();
    }

    /** Returns what its Pods cannot start without, if it has or had any. */
    public Set<ObjectKey> inputs() {
        boolean hasPods = runs() || state.kind().is("", "Pod") || state.kind().is("batch", "Job");
        return hasPods ? Workloads.inputsOf(spec, state.ref().namespace(), false) : Set.of();
    }

    /** Returns what the names of the claims from its templates begin with, before the ordinal. */
    public Stream<String> claimPrefixes() {
        return Trees.array(spec, "volumeClaimTemplates").asList().stream()
                .map(template -> Trees.text(template, "metadata", "name") + "-" + key().name() + "-");
    }

    /** Returns those whom it gives a role, if it is a binding. */
    public Stream<ObjectKey> subjects() {
        return Trees.array(state.tree(), "subjects").asList().stream()
                .map(subject -> new ObjectKey(
                        "",
                        Trees.text(subject, "kind"),
                        Trees.text(subject, "namespace").isEmpty()
                                ? key().namespace()
                                : Trees.text(subject, "namespace"),
                        Trees.text(subject, "name")));
    }

    /** Returns the volume that it is bound to, if it is a claim; else an empty text. */
    public String volume() {
        return state.kind().is("", "PersistentVolumeClaim") ? Trees.text(spec, "volumeName") : "";
    }

    /** Returns the {@code group/Kind} that it defines, if it is a CRD; else an empty text. */
    public String definedKind() {
        return state.kind().is("apiextensions.k8s.io", "CustomResourceDefinition")
                ? Trees.text(spec, "group") + "/" + Trees.text(spec, "names", "kind")
                : "";
    }

    // An object that someone has nested too deep to be read must not hold up its primary's deletion.
    private JsonObject read(String member) {
        try {
            return state.tree(member);
        } catch (UnfitObjectException e) {
            return new JsonObject();
        }
    }
}
