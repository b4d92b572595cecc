/** When the filters are replaced, and the scan that fills the new ones. */
@NullMarked
package dev.bloomery.guard.internal.rebuild;

import org.jspecify.annotations.NullMarked;
