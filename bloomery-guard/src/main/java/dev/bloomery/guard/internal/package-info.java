/**
 * The guard's workings. Nothing here is API.
 *
 * <h2>Why a "no" is true</h2>
 *
 * <p>A lookup returns empty without asking the database in three ways: the filter says no, an absence is cached, or it
 * shares another lookup's load. Take a row that was written through the guard and committed before the lookup began.
 *
 * <ol>
 *   <li><b>Every write reaches the filters</b> ({@code write}). In the writer's own process, a key with an open write
 *       bypasses the filters, the caches and shared loads, until the write has put it and cleared the caches. With shared
 *       filters the write also puts its keys, in the live filters and any successors, before it commits. That put is good
 *       for {@code maxWriteTime} from when it <i>began</i>; it is checked before the commit, and repeated while the write
 *       is open.
 *   <li><b>A generation goes live only with every key</b> ({@code rebuild}). A put that begins after the successor did
 *       reaches it. Any other write has committed by the time the scan starts, which with shared filters is {@code
 *       maxWriteTime} later. The scan ends normally or the successor is thrown away.
 *   <li><b>Filters are asked only while they are trusted</b> ({@code trust}), and trust is checked <i>before</i> the
 *       filter is read. It needs a rebuild that began after the last alarm and after the switch was last turned on, and
 *       it lapses a lease after the switch or the record was last read. Writers skip the filters only once they have
 *       seen the switch off for a whole lease.
 *   <li><b>An absence is cached only under a token taken before its load</b> ({@code cache}). A put voids the tokens,
 *       removes the absences, and allows no new token for as long as it is good. A rebuild begins by voiding all absences
 *       and tokens, for the sake of rows that were not written through the guard.
 *   <li><b>A load is shared only if no write can lie between its start and the sharer's</b> ({@code read}): both hold
 *       equal tokens, or the load began after the sharer arrived.
 *   <li><b>Keys fold together at least as much as the store joins them</b>, and a key that does not fold is never
 *       judged. Cached answers and shared loads match on the unfolded key and the query, so coarse folding is harmless.
 * </ol>
 *
 * <p>Assumed: scans and loaders read current data from the primary, and no clock stops or jumps. A process that dies,
 * stalls or loses Redis inside its commit has that commit land while its last put is good.
 */
@NullMarked
package dev.bloomery.guard.internal;

import org.jspecify.annotations.NullMarked;
