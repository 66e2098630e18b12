/**
 * A primary's entries in the status of other objects.
 *
 * <p>The record keeps a primary's keys and their namespaces, and not the objects, of which there may be thousands. An
 * index finds the objects that have an item with such a key. {@code EntryWriter} compares an entry with the stored
 * item, apart from the differences that the server has been seen to make, so a default costs one write in each term.
 */
@NullMarked
package dev.reckon.internal.reconcile.entries;

import org.jspecify.annotations.NullMarked;
