package dev.bloomery.guard;

import dev.bloomery.guard.internal.Engine;
import dev.bloomery.guard.internal.cache.LocalCache;
import dev.bloomery.guard.internal.cache.ReaderCache;
import dev.bloomery.guard.spi.SharedStore;
import dev.bloomery.guard.spi.Shelf;
import dev.bloomery.internal.Arguments;
import dev.bloomery.internal.runtime.Ticker;
import java.time.Duration;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Where a {@link GuardedReader} keeps the values that it has loaded. Each stays for 80 to 100% of the lifetime, so that
 * values loaded together do not expire together. Create a cache once and keep it.
 */
public final class ValueCache<V> {
    private final BiFunction<String, Ticker, Shelf> caches;
    private final @Nullable ValueCodec<V> codec;
    private final Duration lifetime;

    private ValueCache(BiFunction<String, Ticker, Shelf> caches, @Nullable ValueCodec<V> codec, Duration lifetime) {
        this.caches = caches;
        this.codec = codec;
        this.lifetime = GuardBuilder.requirePositive("lifetime", lifetime);
    }

    /**
     * A Caffeine cache of up to {@code maxKeys} keys for each guard. A change log clears it in every process. A wrapped
     * write clears it only in the writer's, so the others may serve the old value for its lifetime.
     */
    public static <V> ValueCache<V> inProcess(long maxKeys, Duration lifetime) {
        Arguments.atLeast("maxKeys", maxKeys, 1);
        return new ValueCache<>((guard, ticker) -> new LocalCache(maxKeys, lifetime, ticker), null, lifetime);
    }

    /**
     * A cache in Redis. If this is the store of the guard's filters, every process's writes clear it. Otherwise only
     * those of a process that has made a reader with it do. A change log clears it in either case. Processes that follow
     * a log share its values only if their guard is {@linkplain GuardBuilder#shared shared}.
     */
    public static <V> ValueCache<V> shared(SharedStore store, ValueCodec<V> codec, Duration lifetime) {
        return new ValueCache<>(
                (guard, ticker) -> store.values(guard), Objects.requireNonNull(codec, "codec is null"), lifetime);
    }

    @SuppressWarnings("unchecked") // Only a reader of V uses the result.
    ReaderCache open(Engine engine) {
        return new ReaderCache(this, engine.cache(this, caches), (ValueCodec<Object>) codec, lifetime);
    }
}
