package dev.bloomery.changelog.internal.mysql;

/**
 * How far a stream has read. It always stands between two transactions.
 *
 * @param transactions how many it has read, DDL included
 * @param lastCheckpoint the end of the last event that belonged to no transaction, or else where the stream started
 */
record Progress(long position, long transactions, long lastCheckpoint) {}
