/** The kinds of filter, one in each package below. Not API. */
@NullMarked
package dev.bloomery.internal.kind;

import org.jspecify.annotations.NullMarked;
