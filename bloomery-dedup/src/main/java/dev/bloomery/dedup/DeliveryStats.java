package dev.bloomery.dedup;

/**
 * What the listeners of one consumer did beyond their deduplicator's {@linkplain DedupStats counts}.
 *
 * @param postponed attempts after which a message had to wait, without using up a retry: its key was busy, or an error
 *     of the next kind stopped it
 * @param errors attempts that failed through no fault of the message or its handler, such as an outage of Redis or of
 *     the ledger
 * @param refused deliveries that failed for a missing or unusable key
 */
public record DeliveryStats(long postponed, long errors, long refused) {}
