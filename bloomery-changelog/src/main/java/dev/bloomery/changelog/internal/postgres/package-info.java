/**
 * Reads PostgreSQL's write-ahead log (WAL) by logical replication, with {@code pgoutput} on a temporary slot. A position
 * is an LSN. The stream shows rows but no DDL, so each barrier also reads a fingerprint of the catalog.
 */
@NullMarked
package dev.bloomery.changelog.internal.postgres;

import org.jspecify.annotations.NullMarked;
