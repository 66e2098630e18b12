/**
 * Admission webhooks and API versions. A bean that implements one of these interfaces is served over TLS.
 *
 * <p>A request may have 8 MB, or 64 MB for a conversion, and be 200 levels deep. The server has 5 s to send it, and the
 * hook 10 s to answer. One hook takes 32 calls at once. Further ones get 429, which the API server tries again each
 * second, and the other hooks go on.
 */
@NullMarked
package dev.reckon.webhook;

import org.jspecify.annotations.NullMarked;
