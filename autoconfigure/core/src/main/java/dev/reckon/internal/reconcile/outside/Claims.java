package dev.reckon.internal.reconcile.outside;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.cache.Index;
import dev.reckon.internal.client.ApiFailure;
import dev.reckon.internal.client.Resource;
import dev.reckon.internal.cluster.Attempts;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.cluster.ObjectWriter;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.decide.Gate;
import dev.reckon.internal.decide.Means;
import dev.reckon.internal.decide.OwnerMark;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.reads.ReconcilerFeeds;
import dev.reckon.internal.reconcile.reads.TrackedReads;
import dev.reckon.internal.reconcile.record.Finalizer;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.record.PrimaryRecord;
import dev.reckon.internal.reconcile.record.StoredRecord;
import dev.reckon.internal.support.Texts;
import io.kubernetes.client.openapi.models.V1Lease;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * One primary's claims on things outside the cluster. A Lease for each thing, in the operator's namespace, decides who
 * has it, since the server lets only one creation succeed. The primary's signed note says that it has won, and outlasts
 * that Lease in a backup.
 */
public final class Claims {

    private static final String SORT = "sort";
    private static final String ID = "id";
    // The UID under which the primary has won, or last confirmed that; absent while the claim is new.
    private static final String WON = "wonAs";

    /** Ends the pass of a primary that asks for what another has. */
    public static final class Taken extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Taken(String message) {
            super(message, null, false, false);
        }
    }

    /**
     * Where the Leases are.
     *
     * @param namespace null if there is no such place, as in a unit test
     * @param writable false for a pass that may only look at them
     * @param doubtful whether a claim that is on record has to be checked, as at a start
     */
    public record Leases(
            KubeCluster cluster,
            ObjectWriter writer,
            @Nullable String namespace,
            boolean writable,
            boolean doubtful) {}

    private final Leases leases;
    private final TrackedReads reads;
    private final PrimaryRecord record;
    private final Finalizer finalizer;
    private final StoredObject primary;
    private final Set<NoteId> fresh = new LinkedHashSet<>(0);
    private final Set<String> asked = new HashSet<>(0);

    public Claims(Leases leases, TrackedReads reads, PrimaryRecord record, Finalizer finalizer, StoredObject primary) {
        this.leases = leases;
        this.reads = reads;
        this.record = record;
        this.finalizer = finalizer;
        this.primary = primary;
    }

    /** Returns the same claims for a pass that writes no Lease, and whose notes go elsewhere. */
    public Claims onlyLooking(PrimaryRecord otherRecord, Finalizer otherFinalizer) {
        return new Claims(
                new Leases(leases.cluster(), leases.writer(), leases.namespace(), false, true),
                reads,
                otherRecord,
                otherFinalizer,
                primary);
    }

    /** Returns whether the claim is new, and throws {@link Taken} if another primary has the thing. */
    public boolean claim(String sort, String id) {
        if (!NoteId.isValidName(sort) || id.isEmpty() || id.length() > 1024) {
            throw new TerminalException(
                    "A claim needs a sort of one word, and an ID of 1 to 1,024 characters. Correct that of \""
                            + Texts.shorten(sort) + "\".");
        }
        NoteId name =
                new NoteId(NoteId.CLAIM, DigestUtils.sha256Hex(sort + "\n" + id).substring(0, 32));
        asked.add(name.name());
        JsonObject known = record.get(name);
        String won = Trees.text(known, WON);
        if (!won.equals(primary.uid()) || leases.doubtful() || primary.isDeleting()) {
            Attempts.untilDone(
                    "the claim on the " + sort,
                    lost -> acquire(name, known != null ? known : Trees.of(SORT, sort, ID, id)));
            fresh.add(name);
        }
        return won.isEmpty();
    }

    /** Returns the IDs of what the primary has won and still has. */
    public List<String> claimed(String sort) {
        List<String> ids = new ArrayList<>();
        record.all(NoteId.CLAIM).forEach((name, note) -> {
            if (Trees.text(note, SORT).equals(sort)
                    && note.has(WON)
                    && (!primary.isDeleting() || retake(new NoteId(NoteId.CLAIM, name), note))) {
                ids.add(Trees.text(note, ID));
            }
        });
        return ids;
    }

    /**
     * Takes in that the reconciler has accepted the claims that this pass has made, and returns those that were new.
     */
    public List<NoteId> confirm() {
        List<NoteId> won = new ArrayList<>(0);
        Map<NoteId, JsonObject> notes = new HashMap<>();
        for (NoteId name : fresh) {
            JsonObject note = record.get(name);
            if (note != null) {
                if (!note.has(WON)) {
                    won.add(name);
                }
                note.addProperty(WON, primary.uid());
                notes.put(name, note);
            }
        }
        record.putAll(notes);
        fresh.clear();
        return won;
    }

    /** Returns a sentence for each thing that the primary has won, and that this pass has not claimed. */
    public List<String> leftOut() {
        List<String> lines = new ArrayList<>(0);
        record.all(NoteId.CLAIM).forEach((name, note) -> {
            if (note.has(WON) && !asked.contains(name)) {
                lines.add("The " + describe(note)
                        + " is no longer claimed, and is kept for the clean-up. To give it up, remove the annotation "
                        + record.annotation(new NoteId(NoteId.CLAIM, name)) + ".");
            }
        });
        return lines;
    }

    @Override
    public String toString() {
        return record.all(NoteId.CLAIM).values().stream()
                .filter(note -> note.has(WON))
                .map(Claims::describe)
                .toList()
                .toString();
    }

    /** Makes claims new again, since the outside has refused the only effect that they had. */
    void retract(List<NoteId> won) {
        for (NoteId name : won) {
            JsonObject note = requireNonNull(record.get(name));
            note.remove(WON);
            record.put(name, note);
            fresh.add(name);
        }
    }

    /** Gives up the claims that are still new, and those whose notes someone has removed. */
    public void abandon() {
        List<NoteId> unwon = record.all(NoteId.CLAIM).entrySet().stream()
                .filter(note -> !note.getValue().has(WON))
                .map(note -> new NoteId(NoteId.CLAIM, note.getKey()))
                .toList();
        unwon.forEach(name -> deleteLease(name.name()));
        record.remove(unwon);
        if (!asked.isEmpty()) {
            notesOf(primary, reads.feeds().spec().names()).keySet().stream()
                    .filter(name ->
                            name.topic().equals(NoteId.CLAIM) && record.get(name) == null && !unwon.contains(name))
                    .forEach(name -> deleteLease(name.name()));
        }
    }

    /** Gives up all claims of a primary whose teardown has ended. */
    public void release() {
        record.all(NoteId.CLAIM).keySet().forEach(this::deleteLease);
    }

    /** A clean-up that is repeated has let its Lease go already, and must not delete what the next holder has made. */
    private boolean retake(NoteId name, JsonObject note) {
        try {
            return Attempts.untilDone("the claim on the " + Trees.text(note, SORT), lost -> acquire(name, note));
        } catch (Taken taken) {
            return false;
        }
    }

    private boolean acquire(NoteId name, JsonObject note) {
        StoredObject lease = leaseOf(name.name());
        String rival = rivalOf(lease, name.name());
        if (rival != null) {
            throw new Taken("Waiting for the " + describe(note) + ", which belongs to " + rival + ".");
        }
        // Both come first, so that no crash leaves a Lease that nothing would find.
        finalizer.require();
        record.put(name, note);
        if (leases.namespace() != null && leases.writable() && (lease == null || !isOurs(lease))) {
            if (lease != null) {
                leases.writer().delete(Gate.onRequest(lease, Means.DELETE, false), true);
            }
            JsonObject metadata = Trees.of("namespace", leases.namespace());
            metadata.add(
                    "annotations",
                    Trees.of(
                            Marks.CLAIM,
                            describe(note),
                            Marks.OWNER,
                            OwnerMark.of(primary).stored(),
                            Marks.OWNER_API_VERSION,
                            primary.kind().apiVersion(),
                            Marks.RECONCILER,
                            reads.feeds().spec().name()));
            leases.writer().create(Resource.LEASES.kind(), refOf(name.name()), Trees.holding("metadata", metadata));
        }
        return true;
    }

    /** Returns the other primary that has a thing, if one has. */
    private @Nullable String rivalOf(@Nullable StoredObject lease, String name) {
        OwnerMark holder = lease == null ? null : OwnerMark.storedOn(lease);
        if (lease != null && holder != null && !isOurs(lease) && isAlive(lease, holder, name)) {
            return holder.stored();
        } else if (lease != null && isOurs(lease)) {
            return null;
        }
        // A restore may have brought the winner back without its Lease.
        ReconcilerFeeds feeds = reads.feeds();
        Index winners = feeds.index(
                primary.kind(),
                "won claims",
                object -> notesOf(object, feeds.spec().names()).entrySet().stream()
                        .filter(note -> note.getKey().topic().equals(NoteId.CLAIM)
                                && note.getValue().has(WON))
                        .map(note -> note.getKey().name())
                        .toList());
        return Trees.object(record.get(new NoteId(NoteId.CLAIM, name))).has(WON)
                ? null
                : feeds.primary().byIndex(winners, name).stream()
                        .filter(other -> !other.uid().equals(primary.uid()) && !other.isDeleting())
                        .map(other -> OwnerMark.of(other).stored())
                        .findFirst()
                        .orElse(null);
    }

    /**
     * A holder counts by its name, since a restore gives it another UID. One whose finalizer was removed by hand has
     * left its Lease behind.
     */
    private boolean isAlive(StoredObject lease, OwnerMark holder, String name) {
        Map<String, String> marks = lease.annotations();
        try {
            KindId kind =
                    leases.cluster().discovery().lookUp(marks.getOrDefault(Marks.OWNER_API_VERSION, ""), holder.kind());
            if (primary.kind().equals(kind)) {
                reads.track(primary.kind(), holder.ref());
            }
            StoredObject state = kind == null
                    ? null
                    : leases.cluster()
                            .transport()
                            .get(leases.cluster().discovery().resource(kind), holder.ref());
            List<String> names = new ArrayList<>(reads.feeds().spec().names());
            names.add(marks.getOrDefault(Marks.RECONCILER, ""));
            return state != null && notesOf(state, names).containsKey(new NoteId(NoteId.CLAIM, name));
        } catch (ApiFailure failure) {
            if (failure.code() != 403) {
                throw failure;
            }
            return true;
        }
    }

    private boolean isOurs(StoredObject lease) {
        Map<String, String> marks = lease.annotations();
        return OwnerMark.of(primary).equals(OwnerMark.storedOn(lease))
                && reads.feeds().spec().names().contains(marks.getOrDefault(Marks.RECONCILER, ""))
                && KindId.parse(marks.getOrDefault(Marks.OWNER_API_VERSION, ""), "")
                        .group()
                        .equals(primary.kind().group());
    }

    private void deleteLease(String name) {
        StoredObject lease = leases.writable() ? leaseOf(name) : null;
        if (lease != null && isOurs(lease)) {
            leases.writer().delete(Gate.onRequest(lease, Means.DELETE, false), false);
        }
    }

    private @Nullable StoredObject leaseOf(String name) {
        leases.cluster().discovery().declare(KindId.info(V1Lease.class));
        return leases.namespace() == null ? null : leases.cluster().transport().get(Resource.LEASES, refOf(name));
    }

    private static String describe(JsonObject note) {
        return Trees.text(note, SORT) + " " + Trees.text(note, ID);
    }

    private Ref refOf(String name) {
        return new Ref(requireNonNull(leases.namespace()), "reckon-claim-" + name);
    }

    private static Map<NoteId, JsonObject> notesOf(StoredObject object, List<String> names) {
        return new StoredRecord(object, names, true).claimed();
    }
}
