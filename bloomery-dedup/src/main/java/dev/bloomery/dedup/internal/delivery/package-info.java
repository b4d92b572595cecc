/** The policy for batches, busy copies and missing keys that all brokers share. */
@NullMarked
package dev.bloomery.dedup.internal.delivery;

import org.jspecify.annotations.NullMarked;
