package dev.reckon.internal.coordination;

import dev.reckon.internal.support.Clocks;

/** This replica's right to write. Each unbroken stretch of it is a term, and a pass belongs to one term. */
public final class Leadership {
    /**
     * A term.
     *
     * @param number counts from 1; 0 for none
     * @param since when it began, on the monotonic clock
     * @param until when it lapses unless it is renewed
     */
    public record Term(long number, long since, long until) {
        static final Term NONE = new Term(0, 0, 0);
    }

    private final Clocks clocks;
    private volatile Term term = Term.NONE;
    private long terms;

    public Leadership(Clocks clocks) {
        this.clocks = clocks;
    }

    /** Returns the current term. It asks the clock, so it is right even just after the process was frozen. */
    public Term current() {
        Term known = term;
        return clocks.nanos() < known.until() ? known : Term.NONE;
    }

    public long term() {
        return current().number();
    }

    /** Starts a term that never lapses, for a replica with no election. */
    public synchronized void leadAlone() {
        term = new Term(++terms, 0, Long.MAX_VALUE);
    }

    public synchronized void end() {
        term = Term.NONE;
    }

    /** Extends the term, or begins one if it has lapsed. */
    synchronized void holdUntil(long until) {
        Term known = current();
        term = known.number() == 0
                ? new Term(++terms, clocks.nanos(), until)
                : new Term(known.number(), known.since(), until);
    }
}
