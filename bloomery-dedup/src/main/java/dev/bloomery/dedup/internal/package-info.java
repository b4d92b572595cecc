/** Decides whether work runs, and counts the decisions. Not API. */
@NullMarked
package dev.bloomery.dedup.internal;

import org.jspecify.annotations.NullMarked;
