/** Writes that the application wraps, from their first key until the caches are cleared. */
@NullMarked
package dev.bloomery.guard.internal.write;

import org.jspecify.annotations.NullMarked;
