package dev.bloomery;

import static dev.bloomery.Filters.assertSameBytes;
import static dev.bloomery.Filters.bytes;
import static dev.bloomery.Filters.count;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.bloomery.internal.kind.fuse.FuseBuilder;
import dev.bloomery.internal.table.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Building a static filter always succeeds, in bounded memory. */
class StaticBuildTest {
    @TempDir
    Path folder;

    private StaticFilter.Builder<Long> options() {
        return StaticFilter.builder(KeyType.longs()).temporaryFolder(folder);
    }

    private static void assertBuilds(int size) {
        long[] keys =
                LongStream.range(0, size).map(i -> i + ((long) size << 32)).toArray();
        LongStaticFilter filter = LongStaticFilter.create(keys, 1e-6);
        assertThat(count(filter.mightContainEach(keys))).isEqualTo(size);
        assertThat(filter.stats().estimatedKeys()).isEqualTo(size);
    }

    @Test
    void atEverySmallSize() {
        for (int size = 0; size <= 2000; size++) {
            assertBuilds(size);
        }
    }

    /** A size just before the filter takes more memory has the highest load, and so is the hardest. */
    @Test
    void atTheFullestSizes() {
        for (int from = 2000; from < 700_000; from += from / 3) {
            long bits = FilterPlan.of(FilterKind.STATIC, from, 1e-6).bits();
            int size = from;
            while (FilterPlan.of(FilterKind.STATIC, size + 1, 1e-6).bits() == bits) {
                size++;
            }
            assertBuilds(size);
        }
    }

    /** With the paper's sizes, few seeds succeed here. */
    @Test
    void whereTheUsualSizingFails() {
        for (int size = 11_480; size <= 12_400; size += 40) {
            assertBuilds(size);
        }
    }

    @Test
    void fromAMillionKeysItTakesAtMost8BitsAKeyAt1Percent() {
        for (long keys = 1_000_000; keys < 10_000_000_000L; keys += keys / 1000) {
            assertThat(FilterPlan.of(FilterKind.STATIC, keys, 0.01).bitsPerKey())
                    .as("%d keys", keys)
                    .isLessThan(7.98);
            assertThat(FilterPlan.of(FilterKind.STATIC, keys, 0.001).bitsPerKey())
                    .as("%d keys", keys)
                    .isLessThan(11.39);
        }
    }

    @Test
    void orderAndRepeatsChangeNothing() {
        byte[] plain = bytes(LongStaticFilter.create(options(), LongStream.range(0, 1000)));
        LongStream shuffled = LongStream.range(0, 2_500_000).map(i -> i % 2 == 0 ? 7 : (i / 2 * 777) % 1000);
        assertSameBytes(bytes(LongStaticFilter.create(options(), shuffled.parallel())), plain);
    }

    @Test
    void shardsAreBuiltFromSpilledHashes() throws IOException {
        long[] keys = LongStream.range(0, 4_200_000).toArray();
        LongStaticFilter filter = LongStaticFilter.create(options(), LongStream.of(keys));
        LongStaticFilter repeated =
                LongStaticFilter.create(options(), LongStream.concat(LongStream.of(keys), LongStream.of(5, 5, 9)));
        assertThat(folder).isEmptyDirectory();
        Path file = FileBytes.write(folder, bytes(filter));
        FilterPlan plan = FilterPlan.of(FilterKind.STATIC, keys.length, 0.01);

        assertThat(FilterFile.describe(file).layout()).isEqualTo(plan.layout()).endsWith("4 shards");
        assertThat(filter.stats().bits()).isLessThan(8L * keys.length).isCloseTo(plan.bits(), withinPercentage(1));
        assertThat(count(filter.mightContainEach(keys))).isEqualTo(keys.length);
        Binomial.assertNear(
                count(filter.mightContainEach(LongStream.range(-2_000_000, 0).toArray())), 2_000_000, 1.0 / 128);
        Filters.assertHolds(FilterFile.map(file, KeyType.longs()), Keys.LONGS.lazily(0, 100_000));
        assertSameBytes(bytes(repeated), bytes(filter));
    }

    /** The hash of a long can be inverted, so keys can have such hashes. They fill one bucket and leave a shard empty. */
    @Test
    void hashesThatAreNotSpreadAtAll() {
        long[] hashes = LongStream.range(0, 2_200_000).toArray();
        boolean[] answers = new boolean[hashes.length];
        try (FuseBuilder builder = new FuseBuilder(0.01, folder)) {
            builder.add(hashes, hashes.length);
            builder.add(0);
            Table table = builder.build(done -> {});
            table.mightContainEach(hashes, hashes.length, answers);
            assertThat(table.stats().estimatedKeys()).isEqualTo(hashes.length);
            assertThat(table.stats().bits()).isLessThan(9L * hashes.length);
        }
        assertThat(count(answers)).isEqualTo(hashes.length);
    }

    @Test
    void aTemporaryFolderThatFailsIsNamed() throws IOException {
        StaticFilter.Builder<Long> options = options();
        Files.delete(folder);
        assertThat(LongStaticFilter.create(options, LongStream.range(0, 1000)).mightContain(999))
                .isTrue();
        assertThatExceptionOfType(UncheckedIOException.class)
                .isThrownBy(() -> LongStaticFilter.create(options, LongStream.range(0, 2_000_000)))
                .withMessageContainingAll(folder.toString(), "8 bytes a key", "temporaryFolder()");
    }

    /** The hashes alone take twice the heap. */
    @Test
    void onASmallHeap() throws Exception {
        assertThat(ChildJvm.run(ChildJvm.command("64m", SixteenMillion.class))).endsWith("16500000 true\n");
    }

    static final class SixteenMillion {
        public static void main(String[] arguments) {
            LongStaticFilter filter =
                    LongStaticFilter.create(StaticFilter.builder(KeyType.longs()), LongStream.range(0, 16_500_000));
            System.out.println(filter.stats().estimatedKeys() + " "
                    + LongStream.range(0, 1_000_000).allMatch(filter::mightContain));
        }
    }
}
