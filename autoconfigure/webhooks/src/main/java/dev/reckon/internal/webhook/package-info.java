/** Serves admission and conversion webhooks, and keeps their certificate and their registration current. */
@NullMarked
package dev.reckon.internal.webhook;

import org.jspecify.annotations.NullMarked;
