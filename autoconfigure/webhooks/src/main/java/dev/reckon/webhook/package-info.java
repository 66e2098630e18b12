/** Admission webhooks and API versions. A bean that implements one of these interfaces is served over TLS. */
@NullMarked
package dev.reckon.webhook;

import org.jspecify.annotations.NullMarked;
