/**
 * Serves admission and conversion webhooks, and keeps their certificate and their registration current.
 *
 * <p>The JDK's {@code HttpsServer} serves them, so they need no web stack. Their JSON patch only adds and removes
 * members, which takes no second JSON library. A 429 has a {@code Retry-After}, since the API server retries no other.
 * Replicas read the certificate's Secret from the API, since a mounted copy lags.
 *
 * <p>For a server-side apply across versions, the API server has parts of the object converted, with no defaults. So
 * they get their defaults here, and a part that lacks a required field never fails.
 *
 * <p>The semaphore of {@code Webhooks} only wakes a thread, and that of {@code Hooks} limits the reviews that run at
 * once.
 */
@NullMarked
package dev.reckon.internal.webhook;

import org.jspecify.annotations.NullMarked;
