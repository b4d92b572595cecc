package dev.bloomery.guard.internal;

import dev.bloomery.guard.GuardStats;
import dev.bloomery.guard.spi.GuardFilter;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.KeyHasher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One filter, with the way its keys fold and the keys that this process is writing. */
public final class Column {
    private static final int MISSED_KEYS = 8;

    public final int index;
    public final String name;
    public final GuardFilter filter;
    public final Counters counters = new Counters();

    private final Source source;
    private final Function<Object, @Nullable Object> fold;
    private final KeyHasher<Object> slots;
    private final Map<Long, Integer> openWrites = new ConcurrentHashMap<>();
    private final AtomicReferenceArray<@Nullable Object> missed = new AtomicReferenceArray<>(MISSED_KEYS);
    private volatile @Nullable Object sample;

    /** See {@link GuardStats}. Every lookup adds to exactly one of the first six. */
    public static final class Counters {
        public final LongAdder rejections = new LongAdder();
        public final LongAdder cacheHits = new LongAdder();
        public final LongAdder absenceHits = new LongAdder();
        public final LongAdder sharedLoads = new LongAdder();
        public final LongAdder databaseReads = new LongAdder();
        public final LongAdder overloads = new LongAdder();

        public final LongAdder falsePositives = new LongAdder();
        public final LongAdder passedThrough = new LongAdder();
        public final LongAdder shadowRejections = new LongAdder();
        public final LongAdder audits = new LongAdder();
        public final LongAdder alarms = new LongAdder();
        public final LongAdder puts = new LongAdder();
    }

    Column(Source source, int index, GuardFilter filter) {
        this.index = index;
        this.name = source.columns().get(index);
        this.filter = filter;
        this.source = source;
        this.fold = source.fold(index);
        this.slots = slots(source, index);
    }

    /** What gives the column's {@linkplain #slot slots}. */
    public static KeyHasher<Object> slots(Source source, int index) {
        return Internals.hasher(
                source.keyType(index), source.columns().get(index).hashCode());
    }

    public @Nullable Object fold(@Nullable Object key) {
        return key == null ? null : fold.apply(key);
    }

    /** The folded keys that the store may hold for this one: usually one, and none if that cannot be told. */
    public List<Object> foldForms(@Nullable Object key) {
        Object folded = fold(key);
        if (folded != null || key == null) {
            return folded == null ? List.of() : List.of(folded);
        }
        List<Object> forms = new ArrayList<>();
        for (Object form : source.storedForms(index, key)) {
            Object foldedForm = fold(form);
            if (foldedForm == null) {
                return List.of();
            }
            forms.add(foldedForm);
        }
        return forms;
    }

    /** The folded key, if there is exactly one and the filter and the caches may answer for it. */
    public @Nullable Object judgeable(@Nullable Object key) {
        Object folded = key == null || !source.arrivesIntact(key) ? null : fold.apply(key);
        return folded == null || isBeingWritten(folded) ? null : folded;
    }

    /** The {@linkplain #foldForms forms}, or none if the filter and the caches may not answer for all of them. */
    public List<Object> judgeableForms(@Nullable Object key) {
        List<Object> forms = key == null || !source.arrivesIntact(key) ? List.of() : foldForms(key);
        return forms.stream().anyMatch(this::isBeingWritten) ? List.of() : forms;
    }

    /** For a key that is hashed later, by when its owner may have filled the array with another. */
    public static Object kept(Object folded) {
        return folded instanceof byte[] bytes ? bytes.clone() : folded;
    }

    /** A hash that is the same in every process and generation. Two keys in one slot clear each other's cache entries. */
    public long slot(Object folded) {
        return slots.hash(folded);
    }

    public void writeOpened(long slot) {
        openWrites.merge(slot, 1, Integer::sum);
    }

    public void writeClosed(long slot) {
        openWrites.computeIfPresent(slot, (same, count) -> count == 1 ? null : count - 1);
    }

    /**
     * Whether a write in this process has the key. Its own thread may then see a row that no other does. Call this before
     * reading the filter, which may get the key only when the write closes.
     */
    public boolean isBeingWritten(Object folded) {
        return !openWrites.isEmpty() && openWrites.containsKey(slot(folded));
    }

    /** Counts a no, and keeps the key for the audit if that has none waiting. */
    public void reject(Object key) {
        counters.rejections.increment();
        if (sample == null) {
            sample = key;
        }
    }

    /** Counts a key that passed the filter, and for which a loader found nothing. */
    public void miss(Object key) {
        missed.set(ThreadLocalRandom.current().nextInt(MISSED_KEYS), kept(key));
        counters.falsePositives.increment();
    }

    /** A few of the keys that were missed since the last call. */
    public List<Object> takeMissed() {
        List<Object> keys = new ArrayList<>();
        for (int i = 0; i < MISSED_KEYS; i++) {
            Object key = missed.getAndSet(i, null);
            if (key != null && !keys.contains(key)) {
                keys.add(key);
            }
        }
        return keys;
    }

    public boolean hasSample() {
        return sample != null;
    }

    public @Nullable Object takeSample() {
        Object key = sample;
        if (key != null) {
            sample = null;
        }
        return key;
    }
}
