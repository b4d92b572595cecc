/**
 * Follows a database's change log, so that the filters learn of every writer's rows.
 *
 * <p>A {@link dev.bloomery.guard.internal.feed.log.LogLeader} reads the log and turns rows into {@link
 * dev.bloomery.guard.internal.feed.log.LogEntry entries} of hashed keys. Every process applies those to filters and caches
 * of its own: directly, or through the shared store (see the package {@code relay}).
 *
 * <h2>Why a "no" is true</h2>
 *
 * <ol>
 *   <li><b>Epochs.</b> An epoch is an unbroken reading of one table's changes. Whatever the stream cannot vouch for ends
 *       it, in an entry that comes before any later position. Filters are trusted only in the epoch of their scan, and
 *       only in a process that has missed no entry since it built or fetched them.
 *   <li><b>The scan.</b> It starts when the transactions that the epoch does not report have ended. A reported one may
 *       still be invisible, so its keys are carried into the new filters until the server shows that it has ended. If this
 *       process lacks those keys, the scan waits for that instead.
 *   <li><b>The barrier</b> is Raft's read index. It asks the primary where the log ends, and waits until that position has
 *       been applied. A "no" needs a barrier that began after the lookup did, or at most the stated staleness before. The
 *       same query returns a fingerprint of the table and the server, and one that differs ends the epoch.
 *   <li><b>Caches.</b> A reported key is marked as pending, and then cleared. Lookups neither use nor fill its entries until
 *       its transaction is visible. An absence from before a lookup counts only if it is still there after a barrier.
 * </ol>
 */
@NullMarked
package dev.bloomery.guard.internal.feed.log;

import org.jspecify.annotations.NullMarked;
