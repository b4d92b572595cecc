package dev.bloomery.guard.internal;

import dev.bloomery.guard.spi.GuardFilter;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.KeyHasher;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One filter, with the way its keys fold and the counts of its lookups. */
public final class Column {
    final int index;
    final String name;
    final GuardFilter filter;

    // Every lookup adds to exactly one of these.
    final LongAdder rejections = new LongAdder();
    final LongAdder cacheHits = new LongAdder();
    final LongAdder absenceHits = new LongAdder();
    final LongAdder sharedLoads = new LongAdder();
    final LongAdder databaseReads = new LongAdder();
    final LongAdder overloads = new LongAdder();

    final LongAdder falsePositives = new LongAdder();
    final LongAdder passedThrough = new LongAdder();
    final LongAdder shadowRejections = new LongAdder();
    final LongAdder audits = new LongAdder();
    final LongAdder alarms = new LongAdder();
    final LongAdder puts = new LongAdder();

    private final Function<Object, @Nullable Object> fold;
    private final KeyHasher<Object> slots;
    private final Map<Long, Integer> openWrites = new ConcurrentHashMap<>();
    private volatile @Nullable Object sample;

    Column(Source source, int index, GuardFilter filter) {
        this.index = index;
        this.name = source.columns().get(index);
        this.filter = filter;
        this.fold = source.fold(index);
        this.slots = Internals.hasher(source.keyType(index), name.hashCode());
    }

    @Nullable
    Object fold(@Nullable Object key) {
        return key == null ? null : fold.apply(key);
    }

    /** For a key that is hashed later, by when its owner may have filled the array with another. */
    static Object kept(Object folded) {
        return folded instanceof byte[] bytes ? bytes.clone() : folded;
    }

    /** The same in every process and every generation. Two keys in one slot only clear each other's cache entries. */
    long slot(Object folded) {
        return slots.hash(folded);
    }

    void writeOpened(long slot) {
        openWrites.merge(slot, 1, Integer::sum);
    }

    void writeClosed(long slot) {
        openWrites.computeIfPresent(slot, (same, count) -> count == 1 ? null : count - 1);
    }

    /** Whether a write in this process has the key. Its own thread may then see a row that no other does. */
    boolean isBeingWritten(Object folded) {
        return !openWrites.isEmpty() && openWrites.containsKey(slot(folded));
    }

    /** Counts a no, and keeps the key for the audit if that has none waiting. */
    void reject(Object key) {
        rejections.increment();
        if (sample == null) {
            sample = key;
        }
    }

    @Nullable
    Object takeSample() {
        Object key = sample;
        if (key != null) {
            sample = null;
        }
        return key;
    }
}
