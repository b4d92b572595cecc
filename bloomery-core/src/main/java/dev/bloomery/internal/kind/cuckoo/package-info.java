/** The cuckoo filter. Not API. */
@NullMarked
package dev.bloomery.internal.kind.cuckoo;

import org.jspecify.annotations.NullMarked;
