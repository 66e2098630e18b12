/** The record of what the engine did. Every stage reports to it; metrics, health and the dashboard read it. */
@NullMarked
package dev.reckon.internal.ledger;

import org.jspecify.annotations.NullMarked;
