/** The filter and claims on the heap, and the warming of any filter. */
@NullMarked
package dev.bloomery.dedup.internal.filter;

import org.jspecify.annotations.NullMarked;
