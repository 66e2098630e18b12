/**
 * Annotations that shape the CRDs and RBAC written by the {@code reckon-manifests} Maven plugin, beside those of Bean
 * Validation. The engine ignores them: it is the API server that enforces what they say.
 *
 * <p>These constraints of Bean Validation go into a schema, also on items and map values. Any other fails the build.
 *
 * <ul>
 *   <li>{@code NotNull}, {@code NotBlank} and {@code NotEmpty} make a field required.
 *   <li>{@code Min}, {@code Max}, {@code DecimalMin}, {@code DecimalMax}, {@code Positive}, {@code Negative} and the
 *       {@code OrZero} forms bound a number.
 *   <li>{@code Size} and {@code NotEmpty} bound the length of a string, list or map.
 *   <li>{@code Pattern}, {@code NotBlank} and {@code Email} give the form of a string. A pattern must match all of it.
 *       It is rewritten for Go, and one that Go cannot express fails the build.
 * </ul>
 *
 * <p>Java's types are mapped as follows:
 *
 * <ul>
 *   <li>{@code String}, booleans, numbers, {@code UUID} and {@code URI} are JSON values, and an enum is one of its
 *       constants.
 *   <li>A {@code Quantity} is {@code 500m} or {@code 2}, and an {@code IntOrString} is {@code 25%} or {@code 3}.
 *   <li>{@code Instant}, {@code OffsetDateTime}, {@code LocalDate} and {@code Duration} are ISO 8601 text. A duration
 *       may also be {@code 5m}. A {@code byte[]} is Base64 text.
 *   <li>A {@code List}, {@code Set} or array is a list. A {@code Set} of single values refuses duplicates.
 *   <li>A {@code Map} with {@code String} or enum keys is an object. An unknown enum key is refused, or within a list
 *       or map, pruned.
 *   <li>A record, class or official model is an object. The official models bring no descriptions. Their lists of
 *       containers, variables, volumes and ports have Kubernetes' keys, and their quantities may be decimals.
 *   <li>A Kotlin data class is an object, whose default values apply when it is read.
 *   <li>{@code Object}, {@code JsonElement} and {@code JsonObject} hold any JSON, and keep it as it is.
 * </ul>
 *
 * <p>The {@code spec} is required if it has a required field or a rule, and otherwise defaults to an empty object. The
 * top-level fields of a status are never required, because a failed pass writes only its condition. For the same
 * reason, rules on the status apply only once it has a field of its own.
 */
@NullMarked
package dev.reckon.schema;

import org.jspecify.annotations.NullMarked;
