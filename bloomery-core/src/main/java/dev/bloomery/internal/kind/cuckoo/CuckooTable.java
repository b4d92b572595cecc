package dev.bloomery.internal.kind.cuckoo;

import static dev.bloomery.internal.kind.cuckoo.CuckooShape.SLOTS;

import dev.bloomery.FilterFullException;
import dev.bloomery.FilterStats;
import dev.bloomery.internal.store.HeapWords;
import dev.bloomery.internal.store.Words;
import dev.bloomery.internal.table.RemovableTable;
import dev.bloomery.internal.table.Segment;
import dev.bloomery.internal.table.Settings;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.locks.StampedLock;

/**
 * A cuckoo filter (Fan, Andersen, Kaminsky and Mitzenmacher, 2014): each put stores a short fingerprint in one of the
 * key's two buckets, and moves others to their second bucket to make room.
 *
 * <p>A path to a free slot is found before anything moves, so a refused put changes nothing. Writers share one lock.
 * Readers take none, but check its version afterwards, and read again under the lock if a writer came between.
 */
public final class CuckooTable implements RemovableTable {
    /** Hashes between two version checks of a batch, or under one hold of the lock. */
    private static final int STAGE = 128;

    private final Settings settings;
    private final CuckooShape shape;
    private final Buckets buckets;
    private final CuckooPath path;
    private final StampedLock lock = new StampedLock();
    private long count;

    /** An empty table on the heap. */
    public static CuckooTable empty(Settings settings) {
        CuckooShape shape = CuckooShape.of(settings.expectedKeys(), settings.fpp());
        return new CuckooTable(settings, shape, new HeapWords(shape.words()), 0);
    }

    CuckooTable(Settings settings, CuckooShape shape, Words words, long count) {
        this.settings = settings;
        this.shape = shape;
        this.buckets = new Buckets(shape, words);
        this.path = new CuckooPath(shape, buckets);
        this.count = count;
    }

    @Override
    public boolean mightContain(long hash) {
        long version = lock.tryOptimisticRead();
        boolean found = buckets.contains(hash);
        return lock.validate(version) ? found : containsLocked(hash);
    }

    private boolean containsLocked(long hash) {
        long stamp = lock.readLock();
        try {
            return buckets.contains(hash);
        } finally {
            lock.unlockRead(stamp);
        }
    }

    @Override
    public void mightContainEach(long[] hashes, int total, boolean[] answers) {
        for (int from = 0, to; from < total; from = to) {
            to = from + Math.min(total - from, STAGE);
            long version = lock.tryOptimisticRead();
            buckets.containsEach(hashes, from, to, answers);
            if (!lock.validate(version)) {
                long stamp = lock.readLock();
                try {
                    buckets.containsEach(hashes, from, to, answers);
                } finally {
                    lock.unlockRead(stamp);
                }
            }
        }
    }

    @Override
    public boolean put(long hash) {
        long stamp = lock.writeLock();
        try {
            boolean found = buckets.contains(hash);
            insert(hash);
            return !found;
        } finally {
            lock.unlockWrite(stamp);
        }
    }

    @Override
    public void putEach(long[] hashes, int total) {
        for (int from = 0, to; from < total; from = to) {
            to = from + Math.min(total - from, STAGE);
            buckets.prefetch(hashes, from, to);
            long stamp = lock.writeLock();
            try {
                for (int i = from; i < to; i++) {
                    insert(hashes[i]);
                }
            } finally {
                lock.unlockWrite(stamp);
            }
        }
    }

    private void insert(long hash) {
        long fingerprint = shape.fingerprint(hash);
        long first = shape.firstBucket(hash);
        long second = shape.otherBucket(first, fingerprint);
        long slot = find(first, second, 0);
        if (slot < 0) {
            if (holdsOnly(first, fingerprint) && holdsOnly(second, fingerprint)) {
                throw new FilterFullException("the cuckoo filter already holds " + 2 * SLOTS
                        + " copies of this key, the most it can; put each key once, or use a counting filter");
            }
            slot = path.freeSlot(first, second);
        }
        if (slot < 0) {
            throw new FilterFullException("the cuckoo filter has no room for this key: it holds " + count
                    + " and was sized for " + settings.expectedKeys()
                    + " distinct keys; build a larger one, or use a counting filter if keys repeat");
        }
        buckets.set(slot, fingerprint);
        count++;
    }

    private boolean holdsOnly(long bucket, long fingerprint) {
        for (int i = 0; i < SLOTS; i++) {
            if (buckets.get(bucket * SLOTS + i) != fingerprint) {
                return false;
            }
        }
        return true;
    }

    private long find(long first, long second, long value) {
        long slot = buckets.find(first, value);
        return slot >= 0 ? slot : buckets.find(second, value);
    }

    @Override
    public boolean remove(long hash) {
        long fingerprint = shape.fingerprint(hash);
        long first = shape.firstBucket(hash);
        long stamp = lock.writeLock();
        try {
            long slot = find(first, shape.otherBucket(first, fingerprint), fingerprint);
            if (slot >= 0) {
                buckets.set(slot, 0);
                count--;
            }
            return slot >= 0;
        } finally {
            lock.unlockWrite(stamp);
        }
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public FilterStats stats() {
        long stamp = lock.readLock();
        long keys = count;
        lock.unlockRead(stamp);
        return new FilterStats(
                shape.bytes() * Byte.SIZE,
                (double) keys / shape.slots(),
                keys,
                shape.expectedRate(keys),
                keys > settings.expectedKeys(),
                settings.expectedKeys(),
                settings.fpp());
    }

    @Override
    public void save(Sink sink) throws IOException {
        long stamp = lock.readLock();
        try {
            sink.accept(List.of(new Segment(new Segment.Info(shape, 0, count, 0), buckets.words())));
        } finally {
            lock.unlockRead(stamp);
        }
    }
}
