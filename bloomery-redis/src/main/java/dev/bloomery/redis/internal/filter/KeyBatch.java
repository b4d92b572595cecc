package dev.bloomery.redis.internal.filter;

import dev.bloomery.KeyType;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.KeyHasher;
import dev.bloomery.internal.key.KeyCodec;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** As many of a caller's keys as go in one round trip. */
record KeyBatch<T>(KeyType<T> keyType, List<T> keys) {
    /** One round trip, and one entry of the log. */
    static final int MAX_KEYS = 4096;

    static <T> KeyBatch<T> of(KeyType<T> keyType, T key) {
        return new KeyBatch<>(keyType, List.of(Objects.requireNonNull(key, "key is null")));
    }

    /** An iterator may fill one array again and again, so arrays are copied. */
    @SuppressWarnings("unchecked") // The copy has the type of the original.
    static <T> KeyBatch<T> next(KeyType<T> keyType, Iterator<? extends T> rest) {
        List<T> keys = new ArrayList<>();
        while (keys.size() < MAX_KEYS && rest.hasNext()) {
            T key = Objects.requireNonNull(rest.next(), "key is null");
            keys.add(key instanceof byte[] bytes ? (T) bytes.clone() : key);
        }
        return new KeyBatch<>(keyType, keys);
    }

    static <T> List<KeyBatch<T>> all(KeyType<T> keyType, Iterable<? extends T> keys) {
        List<KeyBatch<T>> batches = new ArrayList<>();
        for (Iterator<? extends T> rest = keys.iterator(); rest.hasNext(); ) {
            batches.add(next(keyType, rest));
        }
        return batches;
    }

    /** The places of the keys that are not equal to an earlier one, as the key type compares them. */
    int[] firstPlaces() {
        KeyCodec<T> codec = Internals.codec(keyType);
        Set<ByteBuffer> seen = new HashSet<>();
        return IntStream.range(0, keys.size())
                .filter(i -> seen.add(ByteBuffer.wrap(codec.encode(keys.get(i)))))
                .toArray();
    }

    KeyBatch<T> only(int[] places) {
        return new KeyBatch<>(keyType, IntStream.of(places).mapToObj(keys::get).toList());
    }

    long[] hashes(long seed) {
        return hashes(Internals.hasher(keyType, seed));
    }

    long[] hashes(KeyHasher<T> hasher) {
        long[] hashes = new long[keys.size()];
        for (int i = 0; i < hashes.length; i++) {
            hashes[i] = hasher.hash(keys.get(i));
        }
        return hashes;
    }
}
