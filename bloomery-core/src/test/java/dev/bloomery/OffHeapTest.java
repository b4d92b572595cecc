package dev.bloomery;

import static dev.bloomery.Filters.assertHolds;
import static dev.bloomery.Filters.assertSameAnswers;
import static dev.bloomery.Filters.assertSameBytes;
import static dev.bloomery.Filters.bytes;
import static dev.bloomery.Filters.oneByOne;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Off-heap filters in plain Java. The tests of bloomery-native cover them with its kernel. */
class OffHeapTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ANY, names = "BLOOM.*")
    @SuppressWarnings("unchecked") // These variants have that builder.
    void holdsTheSameBitsAsOnTheHeap(Variant variant) throws IOException {
        for (int capacity : new int[] {5000, 600_000}) {
            BloomFilter.Builder<Long> options = (BloomFilter.Builder<Long>) variant.builder(KeyType.longs(), capacity);
            BloomFilter<Long> heap = options.build();
            BloomFilter<Long> offHeap = options.offHeap().build();
            List<Long> probes = Keys.LONGS.range(0, 20_000);
            for (Long key : probes.subList(0, 3000)) {
                assertThat(offHeap.put(key)).isEqualTo(heap.put(key));
            }
            heap.putEach(probes.subList(2000, 10_000));
            offHeap.putEach(probes.subList(2000, 6000));
            offHeap.putEachInParallel(probes.subList(6000, 10_000));
            Path file = folder.resolve("filter");
            offHeap.writeTo(file);
            BloomFilter<Long> merged = options.build();
            merged.putAll(heap);

            for (BloomFilter<Long> same : List.of(offHeap, offHeap.copy(), merged, LongBloomFilter.readOffHeap(file))) {
                assertSameBytes(bytes(same), bytes(heap));
                assertSameAnswers(same.mightContainEach(probes), oneByOne(heap, probes));
                assertSameAnswers(oneByOne(same, probes), oneByOne(heap, probes));
                assertThat(same.stats()).isEqualTo(heap.stats());
            }
        }
    }

    @Test
    void loadingRefusesAnotherKindAnotherKeyTypeAndDamage() throws IOException {
        Path file = folder.resolve("filter");
        CuckooFilter.create(KeyType.longs(), 100, 0.01).writeTo(file);
        assertRefused(file, "not a " + FilterKind.BLOOM);

        byte[] whole = bytes(LongBloomFilter.create(100, 0.01));
        assertRefused(Files.write(file, Arrays.copyOf(whole, whole.length - 1)), "cut off");
        whole[whole.length - 9] ^= 1;
        assertRefused(Files.write(file, whole), "checksum");

        BloomFilter.create(KeyType.strings(), 100, 0.01).writeTo(file);
        assertRefused(file, "string");
    }

    private static void assertRefused(Path file, String cause) {
        assertThatExceptionOfType(FilterFormatException.class)
                .isThrownBy(() -> LongBloomFilter.readOffHeap(file))
                .withMessageContaining(cause);
    }

    @Test
    void directMemoryIsUsedGivenBackAndNamedWhenItRunsOut() throws Exception {
        List<String> command = new ArrayList<>(ChildJvm.command("16m", SmallHeap.class, folder.resolve("filter")));
        command.add(1, "-XX:MaxDirectMemorySize=60m");
        assertThat(ChildJvm.run(command)).contains("passed");
    }

    /** Each filter has 25 MB, which is more than the heap. Two fit in the direct memory. */
    static final class SmallHeap {
        public static void main(String[] arguments) throws IOException {
            BloomFilter.Builder<Long> options = BloomFilter.builder(KeyType.longs())
                    .expectedKeys(20_000_000)
                    .offHeap();
            List<Long> keys = Keys.LONGS.range(0, 1000);
            Path file = Path.of(arguments[0]);
            BloomFilter<Long> first = options.build();
            first.putEach(keys);
            first.writeTo(file);
            for (int dropped = 0; dropped < 3; dropped++) {
                assertHolds(first.copy(), keys);
            }
            BloomFilter<Long> second = LongBloomFilter.readOffHeap(file);

            assertThatExceptionOfType(OutOfMemoryError.class)
                    .isThrownBy(options::build)
                    .withMessageContainingAll(options.plan().bytes() + " bytes", "-XX:MaxDirectMemorySize");
            assertHolds(first, keys);
            assertHolds(second, keys);
            System.out.println("passed");
        }
    }
}
