package dev.bloomery.guard.internal.feed.log;

import dev.bloomery.KeyType;
import dev.bloomery.guard.internal.Column;
import dev.bloomery.internal.KeyHasher;
import java.util.Arrays;
import java.util.List;

/**
 * A key that is known only by its {@linkplain Column#slot slot}. The filters of a following guard hold slots, so no key
 * leaves the process that reads the log, and a key that waits to be carried takes eight bytes.
 */
public record Slot(long value) {
    /** Takes folded keys and slots alike. */
    public static KeyType<Object> keyType(KeyHasher<Object> slots) {
        return KeyType.longs().map("slot", key -> key instanceof Slot slot ? slot.value : slots.hash(key));
    }

    static List<Object> all(long[] values) {
        return Arrays.stream(values).<Object>mapToObj(Slot::new).toList();
    }
}
