/** Requests to the API server: credentials, the transport, discovery, and what a failure means. */
@NullMarked
package dev.reckon.internal.client;

import org.jspecify.annotations.NullMarked;
