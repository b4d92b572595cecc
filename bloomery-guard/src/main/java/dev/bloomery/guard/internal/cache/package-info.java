/** Cached absences and values, and their invalidation. */
@NullMarked
package dev.bloomery.guard.internal.cache;

import org.jspecify.annotations.NullMarked;
