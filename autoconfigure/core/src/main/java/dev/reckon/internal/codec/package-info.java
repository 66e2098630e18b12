/**
 * JSON and YAML: the codec for users' classes, patches and digests.
 *
 * <p>The official client's global Gson is not used: it throws on unknown fields, writes unset collections as empty
 * ones, and corrupts large numbers in maps. Where a class here does a library's job, this is why:
 *
 * <ul>
 *   <li>No Java library reads YAML's numbers and booleans as kubectl does, so {@code KubectlYaml} gives SnakeYAML those
 *       rules. The test kit uses it too.
 *   <li>Gson reads a row of JSON objects only in its lenient mode, which would also take YAML, so {@code Documents}
 *       cuts the row at its braces.
 *   <li>{@code ListReader} splits a list into its items' bytes, which Gson's streaming reader cannot give.
 * </ul>
 *
 * <p>A merge patch replaces a list whole, so each item is rebuilt on the stored one that {@code ItemOrigins} finds for
 * it.
 */
@NullMarked
package dev.reckon.internal.codec;

import org.jspecify.annotations.NullMarked;
