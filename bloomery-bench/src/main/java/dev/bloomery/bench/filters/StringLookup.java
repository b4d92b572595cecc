package dev.bloomery.bench.filters;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Funnels;
import dev.bloomery.BloomFilter;
import dev.bloomery.KeyType;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Looks up a batch of strings, half of them present. The two million strings take about 140 MB. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class StringLookup {
    private static final int BATCHES = 512;

    @Param({"BLOOMERY", "GUAVA"})
    public Library library;

    @Param("100000")
    public int size;

    // A Fork has one library and one size, so its single lookups and its batches share these.
    private static Predicate<String> lookup;
    private static Function<List<String>, boolean[]> lookupEach;
    private static Accuracy accuracy;
    private static List<List<String>> batches;

    private int next;

    @Setup
    public void fill() {
        if (batches != null) {
            return;
        }
        long bits;
        if (library == Library.GUAVA) {
            var filter = com.google.common.hash.BloomFilter.create(Funnels.stringFunnel(UTF_8), size, Library.FPP);
            forEachMember(keys -> keys.forEach(filter::put));
            lookup = filter::mightContain;
            bits = Library.bits(filter);
        } else {
            BloomFilter<String> filter = BloomFilter.create(KeyType.strings(), size, Library.FPP);
            forEachMember(filter::putEach);
            lookup = filter::mightContain;
            lookupEach = filter::mightContainEach;
            bits = filter.stats().bits();
        }
        accuracy = Accuracy.measure(index -> lookup.test(Keys.text(index)), size, bits);
        batches = IntStream.range(0, BATCHES)
                .mapToObj(
                        batch -> Keys.lookups(size, batch).mapToObj(Keys::text).toList())
                .toList();
    }

    private void forEachMember(Consumer<List<String>> putEach) {
        LongStream.rangeClosed(0, size / Keys.BATCH)
                .parallel()
                .forEach(part ->
                        putEach.accept(LongStream.range(part * Keys.BATCH, Math.min(size, (part + 1) * Keys.BATCH))
                                .mapToObj(Keys::text)
                                .toList()));
    }

    @Benchmark
    public int single(Counters counters) {
        counters.show(accuracy);
        int found = 0;
        for (String key : batches.get(next++ & (BATCHES - 1))) {
            found += lookup.test(key) ? 1 : 0;
        }
        return found;
    }

    @Benchmark
    public boolean[] batch(Counters counters) {
        counters.show(accuracy);
        return lookupEach.apply(batches.get(next++ & (BATCHES - 1)));
    }
}
