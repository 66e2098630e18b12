package dev.reckon.internal.reconcile.children;

import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.record.NoteId;
import dev.reckon.internal.reconcile.removal.Leftovers;
import dev.reckon.internal.support.Clocks;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Remembers what the server answered to applies, so that the same request is not sent again. */
final class ApplyMemo {
    /** How long the server's refusal of a request stands. */
    static final Duration REFUSAL_STANDS = Duration.ofMinutes(1);

    private final Clocks clocks;
    private final boolean resync;
    private boolean complete;
    private final Set<String> foreignBefore;
    private final Set<String> foreign = new HashSet<>();
    private final Set<ObjectKey> awaitedBefore;
    private final Set<ObjectKey> awaited = new HashSet<>(0);
    private final Map<ObjectKey, Long> appliedDigests;
    private final Map<ObjectKey, ChildMemo.Refusal> refusals;

    ApplyMemo(Clocks clocks, ChildMemo previous, boolean resync, boolean insists) {
        this.resync = resync;
        this.foreignBefore = previous.foreign();
        this.clocks = clocks;
        this.awaitedBefore = previous.awaited();
        this.appliedDigests = new HashMap<>(previous.appliedDigests());
        this.refusals = new HashMap<>(insists ? Map.of() : previous.refusals());
        refusals.values().removeIf(refusal -> clocks.nanos() - refusal.at() >= REFUSAL_STANDS.toNanos());
    }

    /** Returns whether every child is to be applied, whatever is known of it. */
    boolean isResync() {
        return resync;
    }

    boolean isApplied(ObjectKey child, long digest) {
        return Objects.equals(appliedDigests.get(child), digest);
    }

    void applied(ObjectKey child, long digest) {
        appliedDigests.put(child, digest);
    }

    /** Returns why the server has just refused this very request, if it has. */
    @Nullable
    Reason refusal(ObjectKey child, long requestDigest) {
        ChildMemo.Refusal refusal = refusals.get(child);
        return refusal != null && refusal.requestDigest() == requestDigest ? refusal.reason() : null;
    }

    /** A refusal that is known already keeps its time, so that it lapses. */
    void refused(ObjectKey child, long requestDigest, Reason reason) {
        if (refusal(child, requestDigest) == null) {
            refusals.put(child, new ChildMemo.Refusal(requestDigest, clocks.nanos(), reason));
        }
    }

    /** Notes an object that has a child's name, and returns whether it has been seen with another owner. */
    boolean hasHadAnotherOwner(StoredObject holder) {
        if (holder.ownerUid() != null || foreignBefore.contains(holder.uid())) {
            foreign.add(holder.uid());
        }
        return foreign.contains(holder.uid());
    }

    /** Notes that the name of a {@code once} child is vacant, and that someone has been asked to restore it. */
    void await(ObjectKey child) {
        awaited.add(child);
    }

    boolean wasAwaited(ObjectKey child) {
        return awaitedBefore.contains(child);
    }

    void keepOnly(Set<ObjectKey> children) {
        appliedDigests.keySet().retainAll(children);
        complete = true;
    }

    ChildMemo toMemo(
            ChildMemo.Searches searches,
            Leftovers.Memo leftovers,
            Set<NoteId> unstarted,
            Set<ObjectKey> furtherSecrets) {
        return new ChildMemo(
                Map.copyOf(appliedDigests),
                Map.copyOf(refusals),
                foreign.isEmpty() ? foreignBefore : Set.copyOf(foreign),
                complete || !awaited.isEmpty() ? Set.copyOf(awaited) : awaitedBefore,
                searches,
                leftovers,
                unstarted,
                furtherSecrets);
    }
}
