package dev.reckon.internal.webhook;

import com.google.gson.JsonObject;
import java.util.List;

/**
 * What a hook says to one review.
 *
 * @param object what it was asked about, for people
 * @param violations with no values in their messages
 */
public record Answer(JsonObject response, Result result, String object, List<String> violations) {
    /** How a review ended. */
    public enum Result {
        ALLOWED,
        REFUSED,
        /** The hook threw, was too busy, or was sent something that is no review. */
        ERROR
    }
}
