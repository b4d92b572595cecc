/**
 * Keeps lookups for absent keys away from a database. Start at {@link dev.bloomery.guard.GuardedTable} for a SQL table, or at
 * {@link dev.bloomery.guard.Guard#builder} for any other store.
 *
 * <p>A lookup that begins after a row's commit is never told that the row is absent, provided that:
 *
 * <ul>
 *   <li>the guard {@linkplain dev.bloomery.guard.GuardedTable.Builder#follow follows the change log}, and the row is in
 *       that log; or the row was written through the guard, with the value that is stored;
 *   <li>the loader matches the key with the column's own {@code =};
 *   <li>scans and loaders read current data from the primary database;
 *   <li>with wrapped writes and shared filters: a commit whose process dies, stalls or loses the shared store lands within
 *       {@code maxWriteTime} of the last put of its keys;
 *   <li>no clock stops or jumps.
 * </ul>
 *
 * <p>A guard that cannot be sure asks the database or throws. The package {@code dev.bloomery.guard.internal} gives the
 * argument.
 */
@NullMarked
package dev.bloomery.guard;

import org.jspecify.annotations.NullMarked;
