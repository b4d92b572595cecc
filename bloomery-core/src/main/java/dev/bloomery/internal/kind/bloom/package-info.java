/** The plain Bloom filter. Not API. */
@NullMarked
package dev.bloomery.internal.kind.bloom;

import org.jspecify.annotations.NullMarked;
