package dev.reckon.internal.webhook;

import dev.reckon.internal.client.CertifiedKey;
import java.time.Instant;

/**
 * What to serve with.
 *
 * @param authorities what the API server is to trust, in PEM; empty to leave that to someone else
 */
public record Serving(CertifiedKey certificate, String authorities) {
    Instant expiresAt() {
        return certificate.chain().get(0).getNotAfter().toInstant();
    }
}
