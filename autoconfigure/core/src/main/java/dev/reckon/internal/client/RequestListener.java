package dev.reckon.internal.client;

/** Hears of each request to the API server. */
@FunctionalInterface
public interface RequestListener {
    /** The code is 0 if there was no answer. */
    void request(String verb, int code);
}
