/**
 * Objects in memory: what the watches have delivered, with our own newer writes laid over it.
 *
 * <p>An informer discovers, lists and then watches. It lists again when its version expires, after an outage, and when
 * this replica starts to lead. It does not use streaming lists, which fail on etcd 3.4. The reply to a write is laid
 * over the watch's view until the watch passes its version. A reply and its echo are parsed once, and an object is
 * compressed only when 32 later events of its kind have come, since it often changes twice in a row.
 *
 * <p>The informer and store of the official client (27.0.1) are not used: their first list may be stale, they have no
 * paging and no bookmarks, one undecodable object freezes a kind, and cached objects are shared and mutable.
 *
 * <p>The locks here are held for memory only. That of {@code Stores} guards all stores of one kind, and users' index
 * functions run outside it. That of {@code Caches} guards which feeds are open, and readers wait on the condition of
 * {@code SyncState}.
 */
@NullMarked
package dev.reckon.internal.cache;

import org.jspecify.annotations.NullMarked;
