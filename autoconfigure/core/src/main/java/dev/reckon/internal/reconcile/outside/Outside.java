package dev.reckon.internal.reconcile.outside;

import dev.reckon.Pass;
import dev.reckon.TerminalException;
import dev.reckon.internal.client.Fence;
import dev.reckon.internal.reconcile.record.NoteId;
import java.util.List;

/**
 * The way from one pass to the world outside the cluster. Every effect goes through here, so a plan can skip them all.
 */
public final class Outside {
    private final Effects effects;
    private final Fence fence;
    private final Claims claims;
    private OutsideChanges changes = OutsideChanges.NONE;

    public Outside(Effects effects, Fence fence, Claims claims) {
        this.effects = effects;
        this.fence = fence;
        this.claims = claims;
    }

    public boolean isSkipped() {
        return effects != Effects.RUN;
    }

    public boolean isReplay() {
        return effects == Effects.REPLAY;
    }

    public Claims claims() {
        return claims;
    }

    /** Returns what the pass has said of its changes. */
    public OutsideChanges changes() {
        return changes;
    }

    /** Makes a change, or only notes it. */
    public <E extends Exception> void run(String what, Pass.Effect<E> effect) throws E {
        note(what);
        if (!isSkipped()) {
            List<NoteId> won = claims.confirm();
            fence.check();
            try {
                effect.run();
            } catch (TerminalException refused) {
                claims.retract(won);
                throw refused;
            }
        }
    }

    /** From here on something may exist outside, so the claims that the pass has made are no longer new. */
    public void beforeEffect() {
        claims.confirm();
        fence.check();
    }

    /** As {@link #isSkipped}, for a reconciler that may leave something undone because of the answer. */
    public boolean isPlan() {
        changes = changes.asked();
        return isSkipped();
    }

    public void note(String change) {
        changes = isSkipped() ? changes.with(change) : changes.stated();
    }

    public void noteNoChange() {
        changes = changes.stated();
    }
}
