package dev.reckon.internal.controller;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A pass, and the chain of passes whose writes led to it. A chain that keeps coming back to a resource is a loop. */
final class Lineage {
    // A chain may be honest work that comes to an end, so it gets some time, unless it is very long already.
    private static final int LAPS = 15;
    private static final long PATIENCE = Duration.ofSeconds(8).toNanos();
    private static final int LAPS_AT_ANY_PACE = 200;
    private static final int LONGEST = 2000;

    private final String resource;
    private final @Nullable Lineage parent;
    private final int length;
    private final int laps;
    private final long since;
    private final boolean loop;

    private Lineage(String resource, @Nullable Lineage parent, int laps, long since, boolean loop) {
        this.resource = resource;
        this.parent = loop ? null : parent;
        this.length = this.parent == null ? 1 : this.parent.length + 1;
        this.laps = laps;
        this.since = since;
        this.loop = loop;
    }

    /** Returns that of a pass which no write of ours has caused. */
    static Lineage start(String resource, long now) {
        return new Lineage(resource, null, 0, now, false);
    }

    /**
     * Returns that of a pass which a write of this one has caused.
     *
     * @param created whether the write created the resource, which is how a loop runs through ever new ones
     * @param mixed whether something from outside caused it too, and may be what it writes for
     */
    Lineage next(String other, boolean created, boolean mixed, long now) {
        int more = created ? laps + 2 : mixed ? laps / 2 : includes(other) ? laps + 1 : laps;
        boolean endless = loop || more >= LAPS_AT_ANY_PACE || (more >= LAPS && now - since >= PATIENCE);
        return new Lineage(other, length < LONGEST ? this : null, more, more == 0 ? now : since, endless);
    }

    boolean isLoop() {
        return loop;
    }

    /** Returns the one that is closer to a loop. */
    Lineage or(@Nullable Lineage other) {
        if (other == null || loop || other.loop) {
            return other == null || loop ? this : other;
        }
        return laps > other.laps || (laps == other.laps && length >= other.length) ? this : other;
    }

    private boolean includes(String other) {
        for (Lineage each = this; each != null; each = each.parent) {
            if (each.resource.equals(other)) {
                return true;
            }
        }
        return false;
    }
}
