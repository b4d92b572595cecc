/** A guard that follows the change log, on PostgreSQL and MySQL, beside the same work without a guard. */
@NullMarked
package dev.bloomery.bench.changelog;

import org.jspecify.annotations.NullMarked;
