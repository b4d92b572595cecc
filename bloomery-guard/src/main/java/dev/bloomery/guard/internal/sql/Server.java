package dev.bloomery.guard.internal.sql;

/**
 * The server that a transaction has reached.
 *
 * @param name tells it from other servers and, on PostgreSQL, from its other databases
 * @param version changes when the server is upgraded, as its collations then may
 * @param readOnly whether it refuses writes, as a replica does
 */
record Server(String name, String version, boolean readOnly) {}
