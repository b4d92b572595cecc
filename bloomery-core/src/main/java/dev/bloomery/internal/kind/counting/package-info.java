/** The counting Bloom filter. Not API. */
@NullMarked
package dev.bloomery.internal.kind.counting;

import org.jspecify.annotations.NullMarked;
