/**
 * Annotations that shape the CRDs and RBAC written by the {@code reckon-manifests} Maven plugin, beside those of Bean
 * Validation. The engine ignores them: it is the API server that enforces what they say.
 */
@NullMarked
package dev.reckon.schema;

import org.jspecify.annotations.NullMarked;
