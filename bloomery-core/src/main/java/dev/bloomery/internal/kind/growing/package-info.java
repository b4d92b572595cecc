/** The scalable Bloom filter, which grows in stages. Not API. */
@NullMarked
package dev.bloomery.internal.kind.growing;

import org.jspecify.annotations.NullMarked;
