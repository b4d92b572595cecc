/** Feeds of changes, which bring the filters keys that no wrapped write announced. */
@NullMarked
package dev.bloomery.guard.internal.feed;

import org.jspecify.annotations.NullMarked;
