/**
 * Kubernetes objects as JSON: the cached form, conversion to and from Java classes, and differences. Knows nothing of
 * HTTP.
 */
@NullMarked
package dev.reckon.internal.json;

import org.jspecify.annotations.NullMarked;
