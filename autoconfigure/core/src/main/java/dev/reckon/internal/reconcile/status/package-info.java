/**
 * The writes of a pass to its primary: the resource, its status and its finalizer.
 *
 * <p>This rests on what the API server of Kubernetes 1.34 does:
 *
 * <ul>
 *   <li>It accepts a status patch with another object's UID. So only the version protects a recreated object.
 *   <li>It ignores a status that is sent to the main endpoint. So the resource and its status take two requests.
 *   <li>With no status subresource, a write of the status raises the generation. So both take one request, which counts
 *       its own generation.
 * </ul>
 */
@NullMarked
package dev.reckon.internal.reconcile.status;

import org.jspecify.annotations.NullMarked;
