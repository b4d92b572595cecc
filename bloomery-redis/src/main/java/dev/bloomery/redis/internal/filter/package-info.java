/**
 * The protocol of a shared filter. Not API. {@code docs/redis.md} gives the stored layout and the assumptions.
 *
 * <p>A filter is a <i>record</i>, which names its generations, and the <i>chunks</i> of each generation. A {@link
 * dev.bloomery.redis.internal.filter.View} is one reading of the record. "No" is true because of these invariants:
 *
 * <ol>
 *   <li><b>Stamps.</b> Bits are read and written only in a script that also checks the chunk's stamp against the
 *       primary's replication id. Chunks are created once, under a random id, before the record names them, and in
 *       two steps that no late copy of a command can repeat. A writer deletes a chunk that it cannot write. So a chunk
 *       with a good stamp has every bit ever written to it.
 *   <li><b>Targets.</b> A put writes to every generation in its view: the live one, the next, and the old one. It
 *       returns only with proof that the view was complete: no live chunk had a newer epoch than the view, or the record
 *       still had the view's epoch after the writes.
 *   <li><b>Replacement.</b> A replacement is named in the record, then the new epoch is marked on every live chunk, and
 *       only then does filling begin. So every put that begins later reaches it. It goes live by compare-and-set on its
 *       owner's lock.
 *   <li><b>Retirement.</b> A replaced generation stays a target until all its chunks are deleted. A reader with an
 *       older view therefore finds either every key or no chunk.
 *   <li><b>Incarnations.</b> A record that was lost or rolled back cannot name the chunks that older views still use.
 *       So each lookup and put is confirmed by a view asked for less than {@code VIEW_NANOS} before it began, and no put
 *       returns, and no filling begins, until that long after its process first saw the record's new incarnation.
 *   <li><b>Leases.</b> With a lease, a put writes its chunks, then appends to the log under its view's epoch, then waits
 *       one lease. A copy takes its log position before it loads chunks, and says no only if it has read the log
 *       without a gap, in a call sent less than a lease before the lookup began, on the same live, undamaged generation.
 *   <li><b>Damage stays.</b> Only a switch to a filled generation clears it. Puts go on writing to a damaged generation,
 *       because other processes may not know yet.
 * </ol>
 *
 * <p>Invariants 5 and 6 rest on {@link System#nanoTime}, and allow for clocks whose rates differ by a tenth. Redis's
 * clock decides only expiry and when a lock expires, and neither can cause a false "no".
 */
package dev.bloomery.redis.internal.filter;
