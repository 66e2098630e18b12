package dev.reckon.internal.controller;

import static java.util.Objects.requireNonNull;

import dev.reckon.Ref;
import dev.reckon.internal.cache.Change;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.Versions;
import dev.reckon.internal.observe.ResourceHistory;
import dev.reckon.internal.reconcile.PassOutcome;
import dev.reckon.internal.reconcile.reads.Dependency;
import dev.reckon.internal.reconcile.status.Memory;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One primary, from its first sighting to its end, and which events are news to it. Guarded by the dispatcher's lock.
 */
final class ResourceState {
    // Beyond this many events during one pass, another pass follows without a look at them.
    private static final int MOST_HELD = 4096;

    /** An event, and whether it came from the primary's own watch. */
    record Sighting(Change change, boolean ofPrimary) {}

    final Ref ref;
    final String uid;
    final ResourceHistory entry;
    Memory memory = new Memory();
    long term;
    List<Dependency> reads = List.of();
    List<StoredObject> vanished = List.of();

    @Nullable
    LoopGuard guard;

    boolean retired;
    boolean orphaning;
    // Whether someone has edited the spec since the last pass began.
    boolean edited = true;
    boolean throttled;
    int failures;
    int conflicts;
    int polls;
    private @Nullable StoredObject accounted;
    private boolean watchStatus;
    private @Nullable Echoes echoes;
    // While a pass runs, its events can overtake its replies, so they are judged when it ends.
    private @Nullable List<Sighting> held;

    ResourceState(StoredObject primary, ResourceHistory entry) {
        this.ref = primary.ref();
        this.uid = primary.uid();
        this.entry = entry;
    }

    boolean isRunning() {
        return held != null;
    }

    void begin(long currentTerm) {
        if (term != currentTerm) {
            // Another replica may have acted since, so open doubts are no longer ours to settle.
            term = currentTerm;
            memory = term == 1 ? memory : new Memory();
            echoes = null;
        }
        held = new ArrayList<>(0);
    }

    /** Returns false if there is no room for it. */
    boolean hold(Sighting sighting) {
        return held != null && held.size() < MOST_HELD && held.add(sighting);
    }

    /** Takes in what a pass saw and wrote, and returns the events that came meanwhile. */
    List<Sighting> end(@Nullable PassOutcome outcome, long now) {
        List<Sighting> meanwhile = requireNonNull(held);
        held = null;
        if (outcome != null) {
            // A write with no answer can land for as long as the version that it was locked on stands.
            watchStatus = outcome.watchStatus()
                    || (watchStatus
                            && accounted != null
                            && accounted.version().equals(outcome.accounted().version()));
            accounted = outcome.accounted();
            Echoes expected = echoes != null && echoes.expire(now) ? echoes : new Echoes();
            for (WriteResult write : outcome.results()) {
                // The primary's own echoes are told by their version, unless it also reads its own kind.
                if (!outcome.reads().isEmpty()
                        || !write.kind().equals(outcome.accounted().kind())
                        || !write.ref().equals(ref)) {
                    expected.expect(write, now);
                }
            }
            echoes = expected.isEmpty() ? null : expected;
        }
        return meanwhile;
    }

    /** Makes every event news, because versions have started over. */
    void forgetVersions() {
        accounted = null;
        echoes = null;
    }

    boolean isNews(Sighting sighting, boolean wakeOnStatus, BooleanSupplier hasStatus) {
        Change change = sighting.change();
        if (!sighting.ofPrimary()) {
            boolean echo = echoes != null && echoes.isEcho(change, reads.isEmpty());
            echoes = echoes != null && echoes.isEmpty() ? null : echoes;
            return !echo;
        }
        StoredObject before = change.before();
        StoredObject after = change.latest();
        if (accounted != null
                && Versions.isNumeric(after.version())
                && !Versions.isNewer(after.version(), accounted.version())) {
            return false;
        }
        // Each event is compared with the one before it, and the first with what the last pass saw and wrote.
        StoredObject known =
                accounted == null || (before != null && Versions.isNewer(before.version(), accounted.version()))
                        ? before
                        : accounted;
        if (known == null) {
            // The pass for its creation is still to come.
            return false;
        }
        boolean withStatus = wakeOnStatus || watchStatus;
        boolean news = PrimaryWriter.fingerprint(known, withStatus) != PrimaryWriter.fingerprint(after, withStatus)
                || (known.generation() != after.generation() && hasStatus.getAsBoolean());
        if (!news && accounted != null && known.version().equals(accounted.version())) {
            // Lets go of the older copy.
            accounted = after;
        }
        return news;
    }

    /** Returns whether an event is an edit of the spec, as opposed to a rival's move in a fight, or the deletion. */
    boolean isEdit(Change change) {
        StoredObject before = change.before();
        StoredObject after = change.latest();
        if (before == null || before.isDeleting() != after.isDeleting()) {
            return true;
        }
        return before.contentDigest() != after.contentDigest() && (guard == null || guard.isEdit(before, after));
    }

    /** Returns whether a child has left its watch with no sign of having been deleted. */
    boolean isVanishedChild(Sighting sighting) {
        StoredObject last = sighting.change().latest();
        return !sighting.ofPrimary()
                && sighting.change().after() == null
                && !last.isDeleting()
                && uid.equals(last.ownerUid());
    }
}
