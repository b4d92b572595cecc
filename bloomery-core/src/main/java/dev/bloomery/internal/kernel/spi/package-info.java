/** What the core needs from {@code bloomery-native}. Not API. */
@NullMarked
package dev.bloomery.internal.kernel.spi;

import org.jspecify.annotations.NullMarked;
