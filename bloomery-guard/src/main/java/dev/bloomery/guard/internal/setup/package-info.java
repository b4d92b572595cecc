/** The choices that are made once, when a guard is built, and the parts that run in a single process. */
@NullMarked
package dev.bloomery.guard.internal.setup;

import org.jspecify.annotations.NullMarked;
