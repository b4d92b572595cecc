/** The SQL of the ledger. */
@NullMarked
package dev.bloomery.dedup.internal.ledger;

import org.jspecify.annotations.NullMarked;
