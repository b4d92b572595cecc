package dev.bloomery.redis.internal.filter;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.bloomery.KeyType;
import dev.bloomery.redis.internal.link.Deadlines;
import dev.bloomery.redis.internal.link.Futures;
import java.util.BitSet;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;

/** Cuts callers' keys into batches, puts one after another, and waits out the lease once. */
public record Puts<T>(SharedFilter filter, KeyType<T> keyType) {
    /** Returns whether the key was certainly new. */
    public boolean put(T key) {
        PutResult result = Futures.join(filter.put(KeyBatch.of(keyType, key)));
        Deadlines.sleepUntil(result.visibleAt());
        return result.newKeys().get(0);
    }

    /** Does not wait for the lease, and returns the moment from which no process says no to the keys. */
    public long putDeferred(Iterable<? extends T> keys) {
        long visibleAt = System.nanoTime();
        for (Iterator<? extends T> rest = keys.iterator(); rest.hasNext(); ) {
            PutResult result = Futures.join(filter.put(KeyBatch.next(keyType, rest)));
            visibleAt = Deadlines.later(visibleAt, result.visibleAt());
        }
        return visibleAt;
    }

    /** Says for each key whether it was certainly new. */
    public boolean[] putEachReportingNew(Iterable<? extends T> keys) {
        BitSet newKeys = new BitSet();
        int total = 0;
        long visibleAt = System.nanoTime();
        for (Iterator<? extends T> rest = keys.iterator(); rest.hasNext(); ) {
            KeyBatch<T> batch = KeyBatch.next(keyType, rest);
            // A batch's calls may run in any order, so a repeated key is sent only in its first place.
            int[] places = batch.firstPlaces();
            PutResult result = Futures.join(filter.put(batch.only(places)));
            for (int i = 0; i < places.length; i++) {
                newKeys.set(total + places[i], result.newKeys().get(i));
            }
            total += batch.keys().size();
            visibleAt = Deadlines.later(visibleAt, result.visibleAt());
        }
        Deadlines.sleepUntil(visibleAt);
        boolean[] isNew = new boolean[total];
        newKeys.stream().forEach(place -> isNew[place] = true);
        return isNew;
    }

    public CompletableFuture<Boolean> putAsync(T key) {
        return filter.put(KeyBatch.of(keyType, key))
                .thenCompose(result -> Deadlines.at(result.visibleAt())
                        .thenApply(now -> result.newKeys().get(0)));
    }

    public CompletableFuture<Void> putEachAsync(Iterable<? extends T> keys) {
        CompletableFuture<Long> visibleAt = completedFuture(System.nanoTime());
        for (KeyBatch<T> batch : KeyBatch.<T>all(keyType, keys)) {
            visibleAt = visibleAt.thenCompose(
                    before -> filter.put(batch).thenApply(result -> Deadlines.later(before, result.visibleAt())));
        }
        return visibleAt.thenCompose(Deadlines::at);
    }
}
