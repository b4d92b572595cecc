/** The filter that forgets keys after a time. Not API. */
@NullMarked
package dev.bloomery.internal.kind.window;

import org.jspecify.annotations.NullMarked;
