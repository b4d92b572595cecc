package dev.bloomery;

import static dev.bloomery.Filters.assertHolds;
import static dev.bloomery.Filters.assertSameAnswers;
import static dev.bloomery.Filters.assertSameBytes;
import static dev.bloomery.Filters.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/** Random sequences of operations, on a filter and on an exact model of what it must hold. */
class ModelTest {
    private static final List<Long> UNIVERSE = Keys.LONGS.range(0, 400);

    enum Action {
        PUT,
        PUT_EACH,
        REMOVE,
        RELOAD,
        WAIT
    }

    /** {@code size} is the length of a run of keys, or of a wait. */
    record Step(Action action, long key, int size) {
        List<Long> keys() {
            return UNIVERSE.subList((int) key, Math.min((int) key + size, UNIVERSE.size()));
        }
    }

    /** Half of the steps go to a few keys, so that these are put many times. */
    @Provide
    Arbitrary<List<Step>> steps() {
        return Combinators.combine(
                        Arbitraries.of(Action.class),
                        Arbitraries.oneOf(Arbitraries.longs().between(0, 3), Arbitraries.of(UNIVERSE)),
                        Arbitraries.integers().between(0, 60))
                .as(Step::new)
                .list()
                .ofMaxSize(120);
    }

    /** Small capacities, so that filters overfill, counters stick and cuckoo filters refuse. */
    @Property(seed = "20261226", tries = 600)
    void holdsAllOfAnExactMultiset(
            @ForAll Variant variant,
            @ForAll @IntRange(min = 1, max = 300) int capacity,
            @ForAll long seed,
            @ForAll("steps") List<Step> steps)
            throws IOException {
        LocalFilter<Long> filter =
                variant.builder(KeyType.longs(), capacity).seed(seed).build();
        List<Long> multiset = new ArrayList<>();
        for (Step step : steps) {
            switch (step.action()) {
                case PUT -> put(filter, step.key(), multiset);
                case PUT_EACH -> {
                    // After a refused batch, which of its keys went in is unknown.
                    if (variant.kind == FilterKind.CUCKOO) {
                        for (long key : step.keys()) {
                            put(filter, key, multiset);
                        }
                    } else {
                        filter.putEach(step.keys());
                        multiset.addAll(step.keys());
                    }
                }
                case REMOVE -> {
                    if (filter instanceof RemovableFilter<Long> removable) {
                        List<Long> held =
                                step.keys().stream().filter(multiset::remove).toList();
                        assertThat(removable.removeEach(held)).isEqualTo(held.size());
                    }
                }
                case RELOAD -> filter = reloaded(filter, new ManualClock());
                case WAIT -> {}
            }
            assertHolds(filter, multiset);
        }
        if (filter instanceof CuckooFilter<Long> cuckoo) {
            assertThat(cuckoo.stats().estimatedKeys()).isEqualTo(multiset.size());
            cuckoo.removeEach(multiset);
            assertThat(cuckoo.mightContainEach(UNIVERSE)).containsOnly(false);
        }
    }

    private static void put(LocalFilter<Long> filter, long key, List<Long> multiset) {
        boolean known = filter.mightContain(key);
        try {
            assertThat(filter.put(key)).isEqualTo(!known);
            multiset.add(key);
        } catch (FilterFullException e) {
            assertThat(filter.kind()).isEqualTo(FilterKind.CUCKOO);
        }
    }

    /** At this rate and load no false positive occurs, so the filter must agree with the multiset both ways. */
    @Property(seed = "20261226", tries = 200)
    void aRoomyRemovableFilterIsExact(@ForAll boolean cuckoo, @ForAll("steps") List<Step> steps) throws IOException {
        LocalFilter<Long> filter = Variant.builder(cuckoo ? FilterKind.CUCKOO : FilterKind.COUNTING, KeyType.longs())
                .expectedKeys(5000)
                .fpp(1e-9)
                .build();
        List<Long> multiset = new ArrayList<>();
        for (Step step : steps) {
            if (step.action() == Action.RELOAD) {
                filter = reloaded(filter, new ManualClock());
            } else if (step.action() == Action.REMOVE) {
                for (Long key : step.keys()) {
                    assertThat(((RemovableFilter<Long>) filter).remove(key)).isEqualTo(multiset.remove(key));
                }
            } else {
                List<Long> keys = step.keys().stream()
                        .filter(key -> Collections.frequency(multiset, key) < 2)
                        .toList();
                filter.putEach(keys);
                multiset.addAll(keys);
            }
        }
        assertThat(UNIVERSE.stream().filter(filter::mightContain))
                .containsExactlyElementsOf(multiset.stream().distinct().sorted().toList());
    }

    /** A removal has no meaning here, so that step sets the clock back instead. */
    @Property(seed = "20261226", tries = 300)
    void aWindowHoldsEachKeyForItsTimeAndNoLonger(
            @ForAll @IntRange(min = 1, max = 150) int window,
            @ForAll @IntRange(min = 1, max = 100) int capacity,
            @ForAll boolean capped,
            @ForAll("steps") List<Step> steps)
            throws IOException {
        ManualClock clock = new ManualClock();
        long cap = capped ? 2 * FilterPlan.of(FilterKind.WINDOW, capacity, 1e-9).bytes() : Long.MAX_VALUE;
        WindowFilter<Long> filter = WindowFilter.builder(KeyType.longs())
                .window(Duration.ofMillis(window))
                .expectedKeys(capacity)
                .fpp(1e-9)
                .maxBytes(cap)
                .clock(clock)
                .build();
        long forgottenAfter = filter.forgottenAfter().toMillis();
        // A step back keeps keys longer, so the model's time is the latest that the clock has shown.
        long latest = 0;
        Map<Long, Long> foundUntil = new HashMap<>();
        Map<Long, Long> goneFrom = new HashMap<>();
        for (Step step : steps) {
            switch (step.action()) {
                case PUT, PUT_EACH -> {
                    if (step.action() == Action.PUT) {
                        step.keys().forEach(filter::put);
                    } else {
                        filter.putEach(step.keys());
                    }
                    for (Long key : step.keys()) {
                        foundUntil.merge(key, clock.elapsed() + window, Math::max);
                        goneFrom.put(key, latest + forgottenAfter);
                    }
                }
                case RELOAD -> filter = (WindowFilter<Long>) reloaded(filter, clock);
                case WAIT -> clock.set(clock.elapsed() + step.size());
                case REMOVE -> clock.set(clock.elapsed() - step.size() / 4);
            }
            latest = Math.max(latest, clock.elapsed());

            boolean[] answers = filter.mightContainEach(UNIVERSE);
            FilterStats stats = filter.stats();
            List<Long> wrong = new ArrayList<>();
            for (Long key : UNIVERSE) {
                boolean due = latest <= foundUntil.getOrDefault(key, Long.MIN_VALUE);
                boolean gone = !stats.saturated() && clock.elapsed() >= goneFrom.getOrDefault(key, Long.MIN_VALUE);
                if (answers[key.intValue()] ? gone : due) {
                    wrong.add(key);
                }
            }
            assertThat(wrong).isEmpty();
            assertSameAnswers(Filters.oneByOne(filter, UNIVERSE), answers);
            assertThat(stats.bits() / 8).isLessThanOrEqualTo(cap);
        }
    }

    private static LocalFilter<Long> reloaded(LocalFilter<Long> filter, ManualClock clock) throws IOException {
        byte[] saved = bytes(filter);
        LocalFilter<Long> loaded =
                new FilterLoader<>(KeyType.longs(), filter.kind(), clock).read(new ByteArrayInputStream(saved));
        assertSameBytes(bytes(loaded), saved);
        return loaded;
    }
}
