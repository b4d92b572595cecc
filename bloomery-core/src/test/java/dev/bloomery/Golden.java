package dev.bloomery;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * How each golden file was made. Users' files look like these, so a golden file is never changed. To add one, list it
 * here and run {@link #main} in the module's folder.
 */
record Golden<T>(String name, Keys<T> keys, Supplier<LocalFilter<T>> recipe) {
    static final Path FOLDER = Path.of("src/test/resources/golden");

    /** Every file holds the keys 0 to 999 of its series. */
    static final int KEYS = 1000;

    /** Its row of answers.tsv lists the false positives among the keys 1,000 to 2,999. */
    static final int PROBES = 3000;

    private static final long SEED = 0xFEDCBA9876543210L;

    static List<Golden<?>> all() {
        List<Golden<?>> all = new ArrayList<>();
        for (Variant variant : Variant.values()) {
            String name = variant.name().toLowerCase(Locale.ROOT).replace('_', '-');
            all.add(of(name, Keys.STRINGS, variant.builder(KeyType.strings(), KEYS)));
        }
        Keys.ALL.forEach(keys -> all.add(seeded(keys)));
        all.add(of("sections-lines", Keys.LONGS, Variant.BLOOM_TWO_LINES.builder(KeyType.longs(), 105_000)));
        all.add(of("sections-classic", Keys.LONGS, Variant.BLOOM_CLASSIC.builder(KeyType.longs(), 220_000)));
        all.add(of("sections-two-words", Keys.LONGS, Variant.BLOOM_TWO_WORDS.builder(KeyType.longs(), 200_000)));
        all.add(new Golden<>("counting-repeats", Keys.LONGS, Golden::withRepeats));
        all.add(new Golden<>("window-slices", Keys.LONGS, Golden::withSlices));
        all.add(new Golden<>("static", Keys.STRINGS, () -> unchanging(Keys.STRINGS, 0.01, 0)));
        all.add(new Golden<>("static-wide", Keys.LONGS, () -> unchanging(Keys.LONGS, 1e-12, 0)));
        all.add(new Golden<>("static-keyed", Keys.KEYED, () -> unchanging(Keys.KEYED, 0.001, 0)));
        all.add(new Golden<>("static-shards", Keys.LONGS, () -> unchanging(Keys.LONGS, 0.5, 2_000_000)));
        return all;
    }

    private static <T> Golden<T> seeded(Keys<T> keys) {
        return of(
                "key-" + keys,
                keys,
                Variant.BLOOM_ONE_LINE.builder(keys.type(), KEYS).seed(SEED));
    }

    private static <T> Golden<T> of(String name, Keys<T> keys, FilterBuilder<T, ?> builder) {
        return new Golden<>(name, keys, () -> {
            LocalFilter<T> filter = builder.build();
            keys.range(0, KEYS).forEach(filter::put);
            return filter;
        });
    }

    /** A static filter that also has {@code more} keys from before the start of its series. */
    private static <T> LocalFilter<T> unchanging(Keys<T> keys, double fpp, int more) {
        return StaticFilter.builder(keys.type()).fpp(fpp).seed(SEED).build(keys.lazily(-more, KEYS));
    }

    /** Key i is put i times more, up to ten. */
    private static LocalFilter<Long> withRepeats() {
        CountingFilter<Long> filter = CountingFilter.create(KeyType.longs(), KEYS, 0.01);
        Keys.LONGS.range(0, KEYS).forEach(filter::put);
        for (int first = 1; first <= 10; first++) {
            Keys.LONGS.range(first, 11).forEach(filter::put);
        }
        return filter;
    }

    /** Key i is put 50 i milliseconds after the start. */
    private static LocalFilter<Long> withSlices() {
        ManualClock clock = new ManualClock();
        WindowFilter<Long> filter = WindowFilter.builder(KeyType.longs())
                .window(Duration.ofMinutes(1))
                .expectedKeys(KEYS)
                .maxBytes(1 << 20)
                .clock(clock)
                .build();
        for (long key = 0; key < KEYS; key++) {
            clock.set(50 * key);
            filter.put(key);
        }
        return filter;
    }

    Path file() {
        return FOLDER.resolve(name + ".bloom");
    }

    /** The row of answers.tsv that these answers make. */
    String row(boolean[] answers) {
        return IntStream.range(KEYS, PROBES)
                .filter(i -> answers[i])
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(",", name + "\t" + keys + "\t[", "]"));
    }

    @Override
    public String toString() {
        return name;
    }

    public static void main(String[] args) throws IOException {
        for (Golden<?> golden : all()) {
            if (Files.notExists(golden.file())) {
                golden.write();
            }
        }
    }

    private void write() throws IOException {
        LocalFilter<T> filter = recipe.get();
        filter.writeTo(file());
        String row = row(Filters.oneByOne(filter, keys.range(0, PROBES)));
        Files.writeString(
                FOLDER.resolve("answers.tsv"), row + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
}
