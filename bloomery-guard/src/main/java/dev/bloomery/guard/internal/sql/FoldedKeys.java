package dev.bloomery.guard.internal.sql;

import dev.bloomery.KeyType;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.KeyHasher;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * The key types of folded keys, which are longs or strings. Shared filters hold these bytes, so they never change under
 * this name. The first two are hashed without making an array, which shows in the cost of a rejection.
 */
final class FoldedKeys {
    private static final String NAME = "sql-1";
    private static final KeyHasher<String> DIGESTS = Internals.hasher(KeyType.strings(), KeyHasher.DEFAULT_SEED);

    /** Only an integer beyond 64 signed bits folds to a string. */
    static final KeyType<Object> INTEGERS =
            KeyType.longs().map(NAME, folded -> folded instanceof Long same ? same : digest((String) folded));

    static final KeyType<Object> TEXT = KeyType.strings().map(NAME, folded -> (String) folded);
    static final KeyType<Object> MIXED = KeyType.bytes().map(NAME, FoldedKeys::bytes);

    private FoldedKeys() {}

    private static Long digest(String digits) {
        return DIGESTS.hash(digits);
    }

    private static byte[] bytes(Object folded) {
        if (folded instanceof Long number) {
            return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
        }
        return ((String) folded).getBytes(StandardCharsets.UTF_8);
    }
}
