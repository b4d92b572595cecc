package dev.bloomery.spark;

import dev.bloomery.KeyType;
import dev.bloomery.TextRule;
import dev.bloomery.internal.key.KeyTypeIds;
import java.util.List;
import java.util.UUID;

/** A key type that needs no secret and no code of the user's, and how a column's values become its keys. */
final class ColumnKeys {
    /** The families of Spark's types that can be keys. */
    enum Values {
        INTEGERS,
        STRINGS,
        BINARY
    }

    private static final List<KeyType<?>> KNOWN = List.of(
            KeyType.longs(),
            KeyType.bytes(),
            KeyType.uuids(),
            KeyType.strings(),
            KeyType.strings(TextRule.TRIM),
            KeyType.strings(TextRule.IGNORE_CASE),
            KeyType.strings(TextRule.TRIM, TextRule.IGNORE_CASE));

    private final KeyType<?> keyType;
    private final Values values;
    private final boolean uuids;

    ColumnKeys(String keyTypeId) {
        requireKnown(keyTypeId);
        this.keyType = KNOWN.stream()
                .filter(known -> known.id().equals(keyTypeId))
                .findFirst()
                .orElseThrow();
        this.uuids = keyType.equals(KeyType.uuids());
        if (keyType.equals(KeyType.longs())) {
            this.values = Values.INTEGERS;
        } else {
            this.values = keyType.equals(KeyType.bytes()) ? Values.BINARY : Values.STRINGS;
        }
    }

    static void requireKnown(String keyTypeId) {
        if (keyTypeId.contains(KeyTypeIds.KEYED)) {
            throw new IllegalArgumentException(
                    "a filter with a secret cannot be used on Spark, which would send the secret to every executor");
        }
        if (KNOWN.stream().noneMatch(known -> known.id().equals(keyTypeId))) {
            throw new IllegalArgumentException("the key type \"" + keyTypeId + "\" is code that the executors lack;"
                    + " compute the key as a column, and use one of " + KNOWN);
        }
    }

    @SuppressWarnings("unchecked") // It is given only what key() returns.
    KeyType<Object> keyType() {
        return (KeyType<Object>) keyType;
    }

    Values values() {
        return values;
    }

    /** The key for a value as Spark gives it to a Java function. */
    Object key(Object value) {
        if (values == Values.INTEGERS && value instanceof Long) {
            return value;
        }
        if (values == Values.INTEGERS
                && (value instanceof Integer || value instanceof Short || value instanceof Byte)) {
            return ((Number) value).longValue();
        }
        if (values == Values.STRINGS && value instanceof String text) {
            return uuids ? UUID.fromString(text) : text;
        }
        if (values == Values.BINARY && value instanceof byte[]) {
            return value;
        }
        throw mismatch("the key is a " + value.getClass().getSimpleName());
    }

    IllegalArgumentException mismatch(String given) {
        String type = switch (values) {
            case INTEGERS -> "BIGINT";
            case STRINGS -> "STRING";
            case BINARY -> "BINARY";
        };
        return new IllegalArgumentException(
                given + ", but the filter has key type \"" + keyType + "\"; cast the column to " + type);
    }
}
