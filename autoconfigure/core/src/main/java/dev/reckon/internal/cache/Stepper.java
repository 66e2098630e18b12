package dev.reckon.internal.cache;

import dev.reckon.internal.model.KindId;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Runs an informer's steps one after another, and keeps no thread between them. */
final class Stepper {
    private final InformerThreads threads;
    private final KindId kind;
    private final Runnable step;
    private boolean dedicated;
    private boolean running;
    // Stands for the rest that is under way, so that the timer of one which was cut short does nothing.
    private @Nullable Object rest;
    private boolean woken;

    /** Each step must lead to one call of {@link #next} or {@link #pause}. */
    Stepper(InformerThreads threads, KindId kind, Runnable step) {
        this.kind = kind;
        this.threads = threads;
        this.step = step;
    }

    synchronized void start() {
        running = true;
        dedicated = threads.takeDedicated();
        next(Duration.ZERO);
    }

    synchronized void stop() {
        if (running && dedicated) {
            threads.giveBack();
        }
        running = false;
    }

    /** Returns whether a step may block for as long as a watch lasts. */
    synchronized boolean isDedicated() {
        return dedicated;
    }

    synchronized void next(Duration delay) {
        Object token = new Object();
        rest = token;
        threads.run(kind, dedicated, woken ? Duration.ZERO : delay, () -> {
            if (claim(token)) {
                step.run();
            }
        });
        woken = false;
    }

    /** Takes no further step until it is woken. */
    synchronized void pause() {
        if (woken) {
            next(Duration.ZERO);
        } else {
            rest = new Object();
        }
    }

    /** Ends the rest that is under way, or else the next one. */
    synchronized void wake() {
        woken = true;
        if (rest != null) {
            next(Duration.ZERO);
        }
    }

    private synchronized boolean claim(Object token) {
        boolean due = token.equals(rest);
        rest = due ? null : rest;
        return due && running;
    }
}
