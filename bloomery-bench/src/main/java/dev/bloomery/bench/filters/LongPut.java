package dev.bloomery.bench.filters;

import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Fills a filter from empty to its planned size, on one thread. Allocating it is not timed. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class LongPut {
    /** The filter that was filled last. A {@link Fork} has one library and one size, so its lookups can use it. */
    static @Nullable Contender filled;

    @Param("BLOOMERY")
    public Library library;

    @Param("100000")
    public int size;

    private long[][] batches;
    private Contender filter;

    @Setup
    public void makeKeys() {
        filled = null;
        batches = Keys.members(size);
    }

    @Setup(Level.Invocation)
    public void empty() {
        filter = library.create(size);
    }

    @TearDown
    public void keep() {
        filled = filter;
    }

    @Benchmark
    public Object single() {
        for (long[] batch : batches) {
            Contender.putOneByOne(filter.put(), batch);
        }
        return filter;
    }

    @Benchmark
    public Object batch() {
        for (long[] batch : batches) {
            filter.putEach().accept(batch);
        }
        return filter;
    }
}
