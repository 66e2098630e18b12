package dev.reckon.internal.client;

import dev.reckon.internal.support.GuardedObservation;
import java.util.function.Supplier;

/** Hears of each request to the API server. */
@FunctionalInterface
public interface RequestListener {
    /** The code is 0 if there was no answer. */
    void request(String verb, int code);

    /** Begins the observation of a request that is about to be sent. */
    default GuardedObservation observe(String verb, Supplier<String> action) {
        return GuardedObservation.NONE;
    }
}
