package dev.reckon.internal.client;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the engine reads of a response. The body is empty if the caller is to read it as a stream. */
@SuppressWarnings("ArrayRecordComponent") // Replies are never compared, and a copy of each body would cost time.
record Reply(int code, @Nullable String retryAfter, List<String> warnings, byte[] body) {
    boolean isSuccess() {
        return code / 100 == 2;
    }
}
