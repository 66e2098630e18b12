package dev.reckon.internal.reconcile.entries;

import com.google.gson.JsonObject;
import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.cluster.Decoded;
import dev.reckon.internal.cluster.KubeCluster;
import dev.reckon.internal.codec.Codec;
import dev.reckon.internal.codec.Difference;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.children.Announcer;
import dev.reckon.internal.reconcile.children.Caller;
import dev.reckon.internal.reconcile.children.Owner;
import dev.reckon.internal.reconcile.children.Site;
import dev.reckon.internal.reconcile.record.Finalizer;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.record.PrimaryRecord;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import dev.reckon.internal.reconcile.status.WantedCondition;
import dev.reckon.internal.spec.OperatorSpec;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The status entries of one pass: it writes those that are declared, and removes the others when the pass is whole. */
public final class StatusEntries {
    private static final String REFUSED = "EntriesRefused";
    // The record is in an annotation, and all of those together may take 256 KB.
    private static final int LARGEST_NOTE = 64 * 1024;

    /**
     * What one pass hands to the next.
     *
     * @param uncached the entries on objects that can leave their cache, by no longer matching a selector
     * @param searched the claims for whose entries on such objects the server has been asked in this term
     */
    public record Memo(
            Map<EntryWriter.Place, EntryWriter.Refusal> refused,
            Set<Difference> rewrites,
            Set<EntryWriter.Place> uncached,
            Set<EntryClaim> searched) {
        public static final Memo NONE = new Memo(Map.of(), Set.of(), Set.of(), Set.of());
    }

    private final KubeCluster cluster;
    private final PrimaryWriter primary;
    private final PrimaryRecord record;
    private final Finalizer finalizer;
    private final Announcer announcer;
    private final OperatorSpec spec;
    private final Memo previous;
    private final EntryWriter writer;
    private final EntryFinder finder;
    private final Map<EntryWriter.Place, JsonObject> declared = new HashMap<>(0);
    private final Map<EntryClaim, List<EntryKey>> narrower = new HashMap<>(0);
    private final Set<EntryWriter.Place> uncached;
    private final Set<EntryClaim> searched;
    private @Nullable Set<EntryClaim> claims;
    private boolean ended;

    public StatusEntries(Site site, Owner owner, Caller caller, Memo previous) {
        this.cluster = site.cluster();
        this.primary = owner.writer();
        this.record = owner.record();
        this.finalizer = owner.finalizer();
        this.announcer = caller.announcer();
        this.spec = site.reads().feeds().spec();
        this.previous = previous;
        this.writer = new EntryWriter(
                cluster, site.writer(), caller.guard().insists() ? Map.of() : previous.refused(), previous.rewrites());
        this.finder = new EntryFinder(cluster, site.reads(), primary.current());
        this.uncached = new HashSet<>(previous.uncached());
        this.searched = new HashSet<>(previous.searched());
    }

    /** Declares an entry in the object with that UID, or with null, in whichever object has the name. */
    public void declare(KindId kind, Ref ref, @Nullable String uid, String list, Map<String, ?> key, Object entry) {
        EntryWriter.Place place =
                new EntryWriter.Place(EntryKey.of(kind, list, Trees.object(Codec.encodeValue(key))), ref);
        if (!(Codec.encodeValue(entry) instanceof JsonObject item)) {
            throw new TerminalException("The entry in " + place + " is no object. Give a record or a map.");
        } else if (declared.putIfAbsent(place, item) != null) {
            throw new TerminalException("The entry in " + place
                    + " is declared twice in one pass. Declare it once, or add a field to its key.");
        } else if (primary.current().isDeleting()) {
            // It would be removed before the pass is over.
            return;
        }
        EntryClaim claim = new EntryClaim(place.key(), ref.namespace());
        if (claim.covering().stream().noneMatch(claims()::contains)) {
            // Both come first, so that no crash leaves an entry that nothing would find.
            finalizer.require();
            store(claim.addedTo(claims()));
            narrower.clear();
        }
        if (finder.mayMiss(kind)) {
            uncached.add(place);
        }
        writer.write(
                place,
                uid,
                item,
                narrower.computeIfAbsent(claim, finder::narrower).stream()
                        .filter(other -> !place.key().alsoMakes(other, item))
                        .toList());
    }

    /** Returns whether the primary may have any. */
    private boolean exist() {
        return record.get(NoteId.ENTRIES) != null;
    }

    /**
     * Removes the entries that the pass has not declared, if it meant to leave them out. Call it once the reconciler
     * has returned.
     *
     * @param unfit an object that a list has left out because it does not fit its class, if there is one
     */
    public void prune(boolean complete, @Nullable ObjectKey unfit) {
        ended = true;
        if (!exist()) {
            return;
        }
        finalizer.require();
        for (EntryClaim claim : claims()) {
            // One tenant's bad object keeps its own entry and no other. One of another kind may be the reason for any.
            if (complete && (unfit == null || claim.key().kind().is(unfit.group(), unfit.kind()))) {
                removeUndeclared(claim, this::fits);
            } else {
                finder.cached(claim);
            }
        }
        warn();
    }

    /**
     * Removes all entries of a primary that goes or changes hands. Returns what it waits for, or null if none is left.
     */
    public @Nullable String withdraw() {
        declared.clear();
        ended = true;
        for (EntryClaim claim : claims()) {
            // A CRD that has been removed has taken all entries with it.
            if (cluster.discovery().isServed(claim.key().kind())) {
                removeUndeclared(claim, object -> true);
            }
        }
        if (!writer.refused().isEmpty()) {
            return "Waiting for its status entries to be removed. " + refusals();
        } else if (exist() && !primary.current().isDeleting()) {
            store(List.of());
        }
        return null;
    }

    /** Returns when a refused entry is due again, if there is one. */
    public @Nullable Duration lookAgain() {
        if (writer.refused().isEmpty()) {
            return null;
        }
        long due = Collections.min(writer.refused().values(), Comparator.comparingLong(EntryWriter.Refusal::due))
                .due();
        return Collections.max(List.of(Duration.ofNanos(due - cluster.clocks().timerNanos()), Duration.ofMillis(500)));
    }

    /** Returns nothing if the pass ended too early to know. */
    public Optional<WantedCondition> condition() {
        String type = spec.conditionBeside(REFUSED);
        return !ended
                ? Optional.empty()
                : Optional.of(
                        writer.refused().isEmpty()
                                ? WantedCondition.absent(type, REFUSED)
                                : new WantedCondition(type, true, REFUSED, refusals()));
    }

    public Memo memo() {
        Map<EntryWriter.Place, EntryWriter.Refusal> refused = new HashMap<>(ended ? Map.of() : previous.refused());
        refused.putAll(writer.refused());
        Memo memo = new Memo(refused, writer.rewrites(), uncached, searched);
        return memo.equals(Memo.NONE) ? Memo.NONE : memo;
    }

    private void removeUndeclared(EntryClaim claim, Predicate<StoredObject> mayGo) {

        List<Ref> wanted = declared.keySet().stream()
                .filter(claim::covers)
                .map(EntryWriter.Place::ref)
                .toList();
        if (finder.mayMiss(claim.key().kind()) && !searched.contains(claim)) {
            finder.live(claim).forEach(object -> uncached.add(new EntryWriter.Place(claim.key(), object.ref())));
            searched.add(claim);
        }
        Set<EntryWriter.Place> left =
                uncached.stream().filter(claim::covers).collect(Collectors.toCollection(HashSet::new));
        boolean kept = false;
        for (StoredObject object : finder.cached(claim)) {
            EntryWriter.Place place = new EntryWriter.Place(claim.key(), object.ref());
            if (declared.containsKey(place) || mayGo.test(object)) {
                left.add(place);
            } else {
                left.remove(place);
                kept = true;
            }
        }
        left.removeAll(declared.keySet());
        Predicate<Ref> wantedByOthers = finder.wantedByOthers(claim, wanted);
        for (EntryWriter.Place place : left) {
            if (!wantedByOthers.test(place.ref())) {
                writer.remove(
                        place,
                        Stream.concat(
                                        declaredBeside(place),
                                        narrower
                                                .computeIfAbsent(
                                                        new EntryClaim(
                                                                place.key(),
                                                                place.ref().namespace()),
                                                        finder::narrower)
                                                .stream())
                                .toList());
            }
            if (writer.refused().containsKey(place)) {
                kept = true;
            } else {
                uncached.remove(place);
            }
        }
        // A primary's only claim stays, or each first and last entry would cost four more writes.
        if (wanted.isEmpty() && !kept && claims().size() > 1) {
            store(claims().stream().filter(other -> !other.equals(claim)).toList());
            searched.remove(claim);
        }
    }

    /** An entry whose key has changed may still match the old one, whose removal must not take it. */
    private Stream<EntryKey> declaredBeside(EntryWriter.Place place) {
        return claims().stream().map(EntryClaim::key).filter(key -> {
            JsonObject entry = declared.get(new EntryWriter.Place(key, place.ref()));
            return entry != null
                    && key.kind().equals(place.key().kind())
                    && key.list().equals(place.key().list())
                    && key.alsoMakes(place.key(), entry);
        });
    }

    private boolean fits(StoredObject object) {
        return spec.classes().stream()
                .filter(type -> KindId.of(type).equals(object.kind()))
                .allMatch(type -> Decoded.ifFit(object, type).isPresent());
    }

    private Set<EntryClaim> claims() {
        claims = claims != null ? claims : EntryClaim.parse(record.get(NoteId.ENTRIES), spec);
        return claims;
    }

    private void store(List<EntryClaim> wanted) {
        JsonObject note = EntryClaim.note(wanted);
        if (Trees.bytes(note).length > LARGEST_NOTE) {
            throw new TerminalException(
                    "Its status entries have more different keys than can be kept. Leave out of the key what differs from object to object.");
        } else if (wanted.isEmpty()) {
            record.remove(List.of(NoteId.ENTRIES));
        } else {
            record.put(NoteId.ENTRIES, note);
        }
        claims = new LinkedHashSet<>(wanted);
    }

    private void warn() {
        if (!previous.refused().keySet().containsAll(writer.refused().keySet())) {
            announcer.event(true, REFUSED, refusals());
        }
    }

    private String refusals() {
        Map.Entry<EntryWriter.Place, EntryWriter.Refusal> first = Collections.min(
                writer.refused().entrySet(),
                Comparator.comparing(each -> each.getKey().ref()));
        int more = writer.refused().size() - 1;
        return announcer
                .redactor()
                .message("Cannot write " + first.getKey() + (more > 0 ? " and " + more + " more" : "") + ": "
                        + first.getValue().why());
    }
}
