package dev.reckon.internal.client;

import java.io.IOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What proves who the client is, until a time.
 *
 * @param authorization the header's value; empty for none
 */
record Identity(String authorization, @Nullable CertifiedKey certificate, Instant refreshAt) {

    /** Where identities come from. */
    interface Source {
        Identity get() throws IOException;
    }

    /** Returns the header for a token; empty for an empty one. */
    static String bearer(String token) throws IOException {
        // Checked here, because OkHttp's own complaint could quote it.
        if (!token.strip().matches("[\\x21-\\x7e]*")) {
            throw new IOException("the token has characters that no token has");
        }
        return token.isBlank() ? "" : "Bearer " + token.strip();
    }

    @Override
    public String toString() {
        return "an identity until " + refreshAt;
    }
}
