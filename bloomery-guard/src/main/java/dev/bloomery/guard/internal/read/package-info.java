/** A lookup's way: the filter, the caches, another thread's load, and the database. */
@NullMarked
package dev.bloomery.guard.internal.read;

import org.jspecify.annotations.NullMarked;
