package dev.bloomery.bench.accuracy;

import dev.bloomery.BloomFilter;
import dev.bloomery.CuckooFilter;
import dev.bloomery.KeyType;
import dev.bloomery.LocalFilter;
import dev.bloomery.StaticFilter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.LongFunction;

/** Keys with much structure. The absent keys have the same shape as the present ones. */
final class ShapeStudy {
    private static final int KEYS = 1_000_000;
    private static final int PROBES = 5_000_000;

    private record Shape<T>(String name, KeyType<T> type, LongFunction<T> keys) {}

    private static final List<Shape<?>> SHAPES = List.of(
            new Shape<>("longs, consecutive", KeyType.longs(), i -> i),
            new Shape<>("longs, multiples of 2^32", KeyType.longs(), i -> i << 32),
            new Shape<>("longs, only the top bits differ", KeyType.longs(), Long::reverse),
            new Shape<>("longs, a timestamp and a counter", KeyType.longs(), i -> (((1L << 40) + i / 8) << 22) + i % 8),
            new Shape<>("strings, decimal numbers", KeyType.strings(), Long::toString),
            new Shape<>("strings, e-mail addresses", KeyType.strings(), i -> "user" + i + "@example.org"),
            new Shape<>("strings, a shared 250-byte prefix", KeyType.strings(), i -> "/".repeat(250) + i),
            new Shape<>("strings, two Chinese characters", KeyType.strings(), ShapeStudy::chinese),
            new Shape<>("strings, all with one `hashCode`", KeyType.strings(), ShapeStudy::withOneHashCode),
            new Shape<>("UUIDs, two equal halves", KeyType.uuids(), i -> new UUID(i, i)),
            new Shape<>("64 bytes, mostly zeros", KeyType.bytes(), ShapeStudy::mostlyZeros),
            new Shape<>(
                    "composite, two small numbers",
                    KeyType.<Long>composite(
                            "pair", (i, fields) -> fields.putLong(i % 1000).putLong(i / 1000)),
                    i -> i),
            new Shape<>("longs, with a secret", KeyType.longs().keyed(new byte[16]), i -> i));

    private ShapeStudy() {}

    private static String chinese(long index) {
        return Character.toString(0x4E00 + (int) (index / 3000)) + Character.toString(0x4E00 + (int) (index % 3000));
    }

    private static String withOneHashCode(long index) {
        StringBuilder key = new StringBuilder();
        for (int bit = 0; bit < 23; bit++) {
            key.append((index >> bit & 1) == 0 ? "Aa" : "BB");
        }
        return key.toString();
    }

    private static byte[] mostlyZeros(long index) {
        return ByteBuffer.allocate(64).putLong(27, index).array();
    }

    static void run(Report report) {
        report.table(List.of(
                "Keys", "Bloom, 1%", "Bloom, 1e-4", "Two words, 1%", "Least memory, 1%", "Cuckoo, 1%", "Static, 1%"));
        SHAPES.forEach(shape -> measure(report, shape));
    }

    private static <T> void measure(Report report, Shape<T> shape) {
        List<LocalFilter<T>> filters = List.of(
                BloomFilter.create(shape.type(), KEYS, 0.01),
                BloomFilter.create(shape.type(), KEYS, 1e-4),
                BloomFilter.builder(shape.type())
                        .expectedKeys(KEYS)
                        .fastestLookups()
                        .build(),
                BloomFilter.builder(shape.type())
                        .expectedKeys(KEYS)
                        .leastMemory()
                        .build(),
                CuckooFilter.create(shape.type(), KEYS, 0.01),
                StaticFilter.create(shape.type(), new Series<>(shape.keys(), 0, KEYS), 0.01));
        List<String> row = new ArrayList<>(List.of(shape.name()));
        for (LocalFilter<T> filter : filters) {
            Series<T> present = new Series<>(shape.keys(), 0, KEYS);
            if (!(filter instanceof StaticFilter)) {
                filter.putEach(present);
            }
            Sample.requireAll(filter, present);
            long hits = Sample.count(filter.mightContainEach(new Series<>(shape.keys(), KEYS, KEYS + PROBES)));
            row.add(report.judged(new Sample(hits, PROBES), filter.stats().fpp()));
        }
        report.row(row);
    }
}
