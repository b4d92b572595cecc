/** The static filter, which is a binary fuse filter. Not API. */
@NullMarked
package dev.bloomery.internal.kind.fuse;

import org.jspecify.annotations.NullMarked;
