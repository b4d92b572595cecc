package dev.bloomery.bench.filters;

import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Looks up a batch of longs, half of them present. The batches together are 64 MB, twice a large L3 cache. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class LongLookup {
    private static final int BATCHES = 2048;

    @Param("BLOOMERY")
    public Library library;

    @Param("100000")
    public int size;

    private final boolean[] answers = new boolean[Keys.BATCH];
    private Contender filter;
    private Accuracy accuracy;
    private long[][] batches;
    private int next;

    @Setup
    public void fill() {
        Contender put = LongPut.filled;
        Filled filled = put == null ? Filled.of(library, size) : Filled.measure(library, size, put);
        filter = filled.filter();
        accuracy = filled.accuracy();
        LongPut.filled = filter;
        batches = IntStream.range(0, BATCHES)
                .mapToObj(batch -> Keys.lookups(size, batch).map(Keys::number).toArray())
                .toArray(long[][]::new);
    }

    @Benchmark
    public int single(Counters counters) {
        counters.show(accuracy);
        var lookup = filter.lookup();
        int found = 0;
        for (long key : batches[next++ & (BATCHES - 1)]) {
            found += lookup.test(key) ? 1 : 0;
        }
        return found;
    }

    @Benchmark
    public boolean[] batch(Counters counters) {
        counters.show(accuracy);
        filter.lookupEach().accept(batches[next++ & (BATCHES - 1)], answers);
        return answers;
    }
}
