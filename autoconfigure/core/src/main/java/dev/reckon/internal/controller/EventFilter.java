package dev.reckon.internal.controller;

import dev.reckon.internal.cache.Change;
import dev.reckon.internal.cluster.WriteResult;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.model.Versions;
import dev.reckon.internal.reconcile.PassOutcome;
import dev.reckon.internal.reconcile.status.PrimaryWriter;
import org.jspecify.annotations.Nullable;

/** Tells which events are news to one primary, and which only repeat what its passes saw or wrote. */
final class EventFilter {
    // The newest state of the primary that needs no further pass.
    private @Nullable StoredObject accounted;
    private boolean watchStatus;
    private @Nullable Echoes echoes;

    void passEnded(PassOutcome outcome, long now) {
        // A status write that got no answer can still land while the primary has the version that it was locked on.
        // Until then, changes of the status are watched.
        watchStatus = outcome.watchStatus()
                || (watchStatus
                        && accounted != null
                        && accounted.version().equals(outcome.accounted().version()));
        accounted = outcome.accounted();
        Echoes expected = echoes != null && echoes.expire(now) ? echoes : new Echoes();
        for (WriteResult write : outcome.results()) {
            // A write to the primary is recognised by its version, so it needs no entry here. The exception is a
            // reconciler that reads objects, which may include its own primary.
            if (!outcome.reads().isEmpty()
                    || !write.key().equals(outcome.accounted().key())) {
                expected.expect(write, now);
            }
        }
        echoes = expected.isEmpty() ? null : expected;
    }

    void forgetEchoes() {
        echoes = null;
    }

    /** Makes every event news, because versions have started over. */
    void forgetVersions() {
        accounted = null;
        echoes = null;
    }

    /**
     * Judges a change of a child, or of something that was read.
     *
     * @param last whether no other watch will deliver the same event
     */
    boolean isNewsOfOther(Change change, boolean last) {
        boolean echo = echoes != null && echoes.isEcho(change, last);
        echoes = echoes != null && echoes.isEmpty() ? null : echoes;
        return !echo;
    }

    /**
     * Judges a change of the primary.
     *
     * @param hasStatus whether its kind has the status subresource
     */
    boolean isNewsOfPrimary(Change change, boolean wakeOnStatus, boolean hasStatus) {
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
                || (hasStatus && (known.generation() != after.generation() || isAheadOfItsSpec(known, after)));
        if (!news && accounted != null && known.version().equals(accounted.version())) {
            // Keep the store's instance, so that our older copy can be garbage-collected.
            accounted = after;
        }
        return news;
    }

    /**
     * A status out of a backup can name a generation that is yet to come, and would pass for the answer to that edit.
     */
    private static boolean isAheadOfItsSpec(StoredObject known, StoredObject after) {
        return known.statusDigest() != after.statusDigest()
                && Trees.number(after.tree("status"), 0, "observedGeneration") > after.generation();
    }
}
