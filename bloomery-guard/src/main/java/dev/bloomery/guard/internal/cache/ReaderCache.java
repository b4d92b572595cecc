package dev.bloomery.guard.internal.cache;

import dev.bloomery.guard.ValueCodec;
import dev.bloomery.guard.spi.Shelf;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A reader's cache of values.
 *
 * @param owner keeps the cache known to the {@link Invalidator} for as long as the reader is in use
 * @param codec null for a cache in this process, which holds the objects themselves
 */
public record ReaderCache(
        Object owner, Shelf cache, @Nullable ValueCodec<Object> codec, Duration lifetime) {}
