/**
 * Follows the row binlog of MySQL and MariaDB. Nothing here is API.
 *
 * <p>{@code MySqlDatabase} is the way in. A {@code Session} asks the server questions over JDBC, and a {@code
 * DumpConnection} receives the binlog. {@code EventReader} turns its events into transactions, which {@code
 * BinlogSubscription} reports for one table. {@code Visibility} proves that a logged transaction has ended.
 *
 * <p>The binlog library supplies the wire protocol (packets, TLS, logging in and the dump command) and decodes decimals.
 * Its other parts would lose rows or memory here:
 *
 * <ul>
 *   <li>{@code BinaryLogClient} reconnects, starts threads, and goes on after an event that it could not read.
 *   <li>Its row decoders build every column of every table, and hold a whole compressed transaction in memory.
 *   <li>It knows neither MariaDB's compressed events and columns, nor MySQL's multi-valued indexes.
 *   <li>Its query events leave out the databases that a statement touched, which tell what tables it could have changed.
 * </ul>
 */
@NullMarked
package dev.bloomery.changelog.internal.mysql;

import org.jspecify.annotations.NullMarked;
