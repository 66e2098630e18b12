/** Decides when each resource gets a pass: its state, the queue, the requeue policy and the workers. */
@NullMarked
package dev.reckon.internal.controller;

import org.jspecify.annotations.NullMarked;
