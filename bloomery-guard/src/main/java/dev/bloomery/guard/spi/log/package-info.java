/**
 * What {@code bloomery-changelog} implements for the guard: one database's change log. The guard does the rest, the
 * same for every database. Nothing here is API.
 *
 * <p>A <i>position</i> is a place in the log, as a long that only rises. Positions compare only while the tables'
 * fingerprints are equal. Every call here ends in bounded time, even if the server falls silent, except {@link
 * dev.bloomery.guard.spi.log.LogStream#run}. No message holds a password.
 */
@NullMarked
package dev.bloomery.guard.spi.log;

import org.jspecify.annotations.NullMarked;
