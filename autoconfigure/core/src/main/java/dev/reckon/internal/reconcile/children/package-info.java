/**
 * The declared children of a primary: their marks, their order, and the applies that bring them about.
 *
 * <p>An apply is skipped if the stored digest matches the intent and our {@code managedFields} entry still covers it.
 * When that cannot be shown, the apply is sent, and the answer is remembered until the intent or the object's content
 * changes. There is no comparison code for any kind.
 *
 * <p>This rests on what the API server of Kubernetes 1.34 does:
 *
 * <ul>
 *   <li>An apply to a missing object creates it, unless it has a UID. So updates carry the UID.
 *   <li>An apply with the resource version 1 creates the object, or gets 409. That is the create-only apply. It is
 *       undocumented, so a test pins it.
 *   <li>A key that a POST has set stays after an apply without it. So declared children are created by apply, although
 *       that costs the server twice the CPU.
 *   <li>A field that someone changes or removes leaves our {@code managedFields}. So drift shows without comparing
 *       values.
 *   <li>On 1.29, an identical apply may raise the version. So a no-op cannot rest on the version alone.
 *   <li>A field that a restorer has also set stays when an apply drops it. So after the first apply to such an object,
 *       the field is taken from the other entries.
 *   <li>An apply is refused beside a default or another's field that contradicts it. So the result is merged here, and
 *       dry runs show what to leave out of it.
 *   <li>An orphaning deletion strips owner references. So the owner is read live before one is restored.
 * </ul>
 */
@NullMarked
package dev.reckon.internal.reconcile.children;

import org.jspecify.annotations.NullMarked;
