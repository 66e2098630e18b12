/**
 * Works out what the reconcilers would change, with passes whose writes are dry runs, and prints it.
 *
 * <p>The pass knows only that its effects are skipped. {@code PlanTransport} gives the reply to each dry run a version
 * above any real one, so the ordinary writer and caches show it from then on. {@code DryRunGuard} sits in the
 * {@code ApiClient} itself, for the requests of other code. The API server really deletes an object if the request has
 * a body and {@code dryRun} is only in its query, so it goes in the body too.
 */
@NullMarked
package dev.reckon.internal.plan;

import org.jspecify.annotations.NullMarked;
