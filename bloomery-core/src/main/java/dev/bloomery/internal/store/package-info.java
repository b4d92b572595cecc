/** Holds 64-bit words, on the heap, in direct memory or in a mapped file. Not API. */
@NullMarked
package dev.bloomery.internal.store;

import org.jspecify.annotations.NullMarked;
