/**
 * Follows the row binlog of MySQL and MariaDB. Nothing here is API.
 *
 * <p>{@code MySqlDatabase} is the way in. A {@code Session} asks the server questions over JDBC, and a {@code
 * DumpConnection} receives the binlog. {@code EventReader} turns its events into transactions, which {@code
 * BinlogSubscription} reports for one table. {@code Visibility} proves that a logged transaction has ended.
 *
 * <p>The binlog library supplies the wire protocol: packets, TLS and logging in. Its {@code BinaryLogClient} is not used,
 * because it reconnects, starts threads, and goes on after an event that it could not read. Nor are its row decoders,
 * which build every column of every table and hold a whole compressed transaction in memory.
 */
@NullMarked
package dev.bloomery.changelog.internal.mysql;

import org.jspecify.annotations.NullMarked;
