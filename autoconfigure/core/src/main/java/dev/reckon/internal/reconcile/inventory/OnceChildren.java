package dev.reckon.internal.reconcile.inventory;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.internal.decide.Decision;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Ownership;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.decide.Stake;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.DeclaredChild;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.record.Notes;
import dev.reckon.internal.spec.OperatorSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the inventory's {@link OnceNote}s, so that no {@code once} child is made anew beside data that needs the old
 * one.
 */
public final class OnceChildren {
    // It stands for the notes of a primary that has taken back data, and has come without its own.
    private static final NoteId INHERITED = new NoteId(NoteId.ONCE, "inherited");
    private static final int MOST_PAST = 100;

    private final Notes record;
    private final StoredObject primary;
    private final String manager;
    private final boolean ownsSets;
    private final NewSecrets newSecrets;
    private final Map<NoteId, StoredObject> present = new HashMap<>(0);
    private final Set<NoteId> missing = new HashSet<>(0);
    private final Set<String> claimsIn = new HashSet<>(0);
    private boolean hasData;
    private @Nullable ObjectKey awaited;

    public OnceChildren(Notes record, Ownership ownership, OperatorSpec spec, NewSecrets newSecrets) {
        this.newSecrets = newSecrets;
        Predicate<KindId> sets = kind -> kind.is("apps", "StatefulSet");
        this.ownsSets = ownership.isRemote() ? spec.mayOwnRemotely(sets) : spec.mayOwn(sets);
        // Whatever is in another cluster may be out of sight.
        this.hasData =
                spec.mayOwnRemotely(Stake::canHaveData) || (ownership.isRemote() && spec.mayOwn(Stake::canHaveData));
        this.record = record;
        this.primary = ownership.owner();
        this.manager = ownership.manager();
    }

    /** Returns the namespaces in which the primary's StatefulSets have made claims that outlast them. */
    public Set<String> claimsIn() {
        record.all(NoteId.ONCE)
                .values()
                .forEach(note -> claimsIn.addAll(OnceNote.parse(note).claimsIn()));
        return claimsIn;
    }

    /** Takes in that there are children which cannot be looked at, and so may be data. */
    public void assumeData() {
        hasData = true;
    }

    /** Takes in the children that exist. */
    public void survey(List<Existing> children) {
        for (Existing child : children) {
            NoteId id = id(child.state().kind(), child.state().ref());
            hasData |= child.stake().mayBeData();
            if (child.leavesClaims()) {
                claimsIn.add(child.key().namespace());
            } else if (child.isOnce() || (child.placement().retain() && record.get(id) != null)) {
                // Of a retained child, only its note tells that it was declared with once.
                present.put(id, child.state());
            }
        }
    }

    /** Call it before children are taken back from an earlier primary of this name. */
    public void inherit(List<StoredObject> restored) {
        List<Existing> children = restored.stream().map(Existing::new).toList();
        boolean withData = children.stream().anyMatch(child -> child.stake().mayBeData() || child.leavesClaims());
        // A once child that has outlived its siblings with no data beside it has stayed for a StatefulSet's claims,
        // also if no teardown has marked it. One that someone else has created is out of a backup, and its siblings may
        // be yet to come.
        boolean alone = !withData
                && children.stream()
                        .allMatch(child -> child.isOnce() || child.placement().retain());
        Set<String> claims = children.stream()
                .filter(child -> ownsSets
                        && (child.state().annotations().containsKey(Marks.LEFT)
                                ? child.isOnce() || child.state().kind().equals(KindId.SECRET)
                                : alone && child.isOnce() && child.state().appliedBy(manager) != null))
                .map(child -> child.key().namespace())
                .collect(Collectors.toSet());
        if (record.all(NoteId.ONCE).isEmpty() && (withData || !claims.isEmpty())) {
            record.put(INHERITED, new OnceNote("", Set.of(), claims).toJson());
        }
    }

    /** Returns whether a child that was surveyed has been declared with {@code once}. */
    public boolean has(StoredObject child) {
        return present.containsKey(id(child.kind(), child.ref()));
    }

    /** Makes the children that are still to be declared wait for their old content, since there are claims already. */
    void inheritClaimsIn(String namespace) {
        record.put(INHERITED, new OnceNote("", Set.of(), Set.of(namespace)).toJson());
    }

    /** Returns the Secrets that exist, other than those whose loss the reconciler accepts. */
    List<StoredObject> secrets() {
        return present.values().stream()
                .filter(each -> each.kind().equals(KindId.SECRET)
                        && !each.isDeleting()
                        && !Placement.storedOn(each).alwaysPrune())
                .toList();
    }

    /** Call it before a child is written, so that no crash leaves data with no note of what unlocks it. */
    public void beforeWrite(KindId kind, Ref ref, Stake stake, JsonObject spec) {
        boolean news =
                (stake.mayBeData() && !hasData) || (Stake.leavesClaims(kind, spec) && claimsIn.add(ref.namespace()));
        hasData |= stake.mayBeData();
        if (news) {
            store();
        }
    }

    /** Returns the refusal of a {@code once} child that has vanished or been emptied, if it may not be made again. */
    @Nullable
    Decision verdict(DeclaredChild<?> child, @Nullable StoredObject ours) {
        NoteId own = id(child.kind, child.ref);
        NoteId id = ours == null && record.get(own) == null ? INHERITED : own;
        JsonObject note = record.get(id);
        Decision refusal =
                note == null ? null : OnceNote.parse(note).verdict(ours, primary, hasData, record.annotation(id));
        if (ours == null && refusal == null && (hasData || !claimsIn().isEmpty()) && !primary.isDeleting()) {
            refusal = newSecrets.verdict(child, secrets());
        } else if (ours == null && refusal != null) {
            awaited = child.key;
        }
        if (ours == null && refusal == null) {
            forget(child.kind, child.ref);
        }
        return refusal;
    }

    /**
     * Returns a {@code once} child that is waited for, and that a new child of a kind therefore has to wait for too.
     * The data may be on its way out of the same backup, and a restore skips a name that is taken.
     */
    public @Nullable ObjectKey awaitedBy(KindId kind) {
        return awaited != null && Stake.canHaveData(kind) ? awaited : null;
    }

    /** Takes in how the pass has left a {@code once} child. */
    void settled(DeclaredChild<?> child) {
        StoredObject state = child.state();
        if (state == null) {
            missing.add(id(child.kind, child.ref));
        } else if (!state.isDeleting()) {
            present.put(id(child.kind, child.ref), state);
            store();
        }
    }

    /** Lets a child be made anew, as the reconciler asks by deleting it. */
    void forget(KindId kind, Ref child) {
        present.remove(id(kind, child));
        record.remove(List.of(id(kind, child)));
    }

    /** Notes the children that are there, if there is data beside them. */
    public void store() {
        Map<NoteId, JsonObject> notes = new HashMap<>();
        if (!present.isEmpty() && (hasData || !claimsIn().isEmpty())) {
            Set<String> claims = claimsIn();
            present.forEach((id, child) -> {
                JsonObject earlier = record.get(id);
                if (!child.isDeleting()) {
                    notes.put(
                            id,
                            OnceNote.of(child, primary, claims, earlier == null ? null : OnceNote.parse(earlier))
                                    .toJson());
                }
            });
            record.putAll(notes);
        }
    }

    /** Drops what a pass that has declared all its children shows to be of no more use. */
    void tidy() {
        List<NoteId> surplus = record.all(NoteId.ONCE).keySet().stream()
                .map(name -> new NoteId(NoteId.ONCE, name))
                .filter(id -> !present.containsKey(id) && !missing.contains(id) && !id.equals(INHERITED))
                .skip(MOST_PAST)
                .collect(Collectors.toCollection(ArrayList::new));
        if (missing.isEmpty()) {
            surplus.add(INHERITED);
        }
        record.remove(surplus);
    }

    private NoteId id(KindId kind, Ref child) {
        return NoteId.of(NoteId.ONCE, kind.name().toLowerCase(Locale.ROOT) + ".", child, primary.ref());
    }
}
