package dev.reckon.internal.reconcile.children;

import dev.reckon.internal.model.StoredObject;
import java.util.Queue;

/**
 * How a running pass learns that the world has moved on.
 *
 * @param open throws once the reconciler may do no more
 * @param vanished the children that have left their watch since the pass began
 */
public record Checks(Runnable open, Queue<StoredObject> vanished) {}
