package dev.bloomery;

import dev.bloomery.internal.Arguments;
import dev.bloomery.internal.kind.window.WindowTable;
import dev.bloomery.internal.layout.Limits;
import dev.bloomery.internal.table.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;

/**
 * A filter that forgets. A key is found for at least the {@link #window} after its last put, and forgotten within a
 * quarter of the window after that. {@link #put} returns true if the key was certainly not put in the last window.
 *
 * <p>It grows in a burst, so that the rate holds, and shrinks again afterwards. Time is the clock's: a step back only
 * keeps keys longer, but a step forward counts as time that has passed. So does the time that a saved filter spends in
 * its file.
 *
 * @param <T> the type of the keys
 */
public final class WindowFilter<T> extends LocalFilter<T> {
    WindowFilter(KeyType<T> keyType, long seed, WindowTable table) {
        super(keyType, seed, table);
    }

    /** Creates a filter for about {@code expectedKeys} distinct keys in each window, on the system clock. */
    public static <T> WindowFilter<T> create(KeyType<T> keyType, Duration window, long expectedKeys, double fpp) {
        return builder(keyType)
                .window(window)
                .expectedKeys(expectedKeys)
                .fpp(fpp)
                .build();
    }

    /** Starts a filter with more options. */
    public static <T> Builder<T> builder(KeyType<T> keyType) {
        return new Builder<>(keyType);
    }

    /** Loads a window filter, as {@link FilterFile#read(Path, KeyType)} does. */
    public static <T> WindowFilter<T> readFrom(Path path, KeyType<T> keyType) throws IOException {
        return (WindowFilter<T>) new FilterLoader<>(keyType, FilterKind.WINDOW).read(path);
    }

    /** Loads a window filter that goes by the given clock. */
    public static <T> WindowFilter<T> readFrom(Path path, KeyType<T> keyType, InstantSource clock) throws IOException {
        return (WindowFilter<T>) new FilterLoader<>(keyType, FilterKind.WINDOW, clock).read(path);
    }

    /** The least time for which a key is found after its last put. */
    public Duration window() {
        return Duration.ofMillis(table.settings().windowMillis());
    }

    /** The time after its last put by which a key is forgotten, unless the clock stepped back: 1.25 windows. */
    public Duration forgottenAfter() {
        return window().plusMillis(((WindowTable) table).sliceMillis());
    }

    /**
     * The options of a window filter.
     *
     * @param <T> the type of the keys
     */
    public static final class Builder<T> extends FilterBuilder<T, Builder<T>> {
        private long windowMillis;
        private long maxBytes = Settings.NO_CAP;
        private InstantSource clock = InstantSource.system();

        private Builder(KeyType<T> keyType) {
            super(keyType);
        }

        /** How long keys are found: more than zero and up to 100 years, rounded up to milliseconds. Required. */
        public Builder<T> window(Duration window) {
            Arguments.require(
                    window.compareTo(Duration.ZERO) > 0 && window.compareTo(Settings.MAX_WINDOW) <= 0,
                    "window",
                    window,
                    "above zero and at most 100 years");
            this.windowMillis = window.plusNanos(999_999).toMillis();
            return this;
        }

        /**
         * Caps the memory. A burst that would need more drops no key: the rate rises instead, and {@link
         * FilterStats#saturated} is true until the burst has expired.
         */
        public Builder<T> maxBytes(long maxBytes) {
            this.maxBytes = Limits.requireMaxBytes(maxBytes);
            return this;
        }

        /** The source of time, such as a {@link java.time.Clock}. The default is the system clock. */
        public Builder<T> clock(InstantSource clock) {
            this.clock = Objects.requireNonNull(clock, "clock is null");
            return this;
        }

        @Override
        public WindowFilter<T> build() {
            if (windowMillis == 0) {
                throw new IllegalStateException("window is not set");
            }
            Settings settings = new Settings(FilterKind.WINDOW, requireExpectedKeys(), fpp, maxBytes, windowMillis);
            return new WindowFilter<>(keyType, seed, new WindowTable(settings, clock, List.of()));
        }
    }
}
