/** Loads the kernel in {@code src/main/c}, and checks what is passed to it. Not API. */
@NullMarked
package dev.bloomery.jni;

import org.jspecify.annotations.NullMarked;
