package dev.bloomery.guard.internal.feed.log;

import dev.bloomery.KeyType;
import dev.bloomery.LongBloomFilter;
import dev.bloomery.guard.internal.Column;
import dev.bloomery.guard.internal.LocalFilter;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.KeyHasher;
import dev.bloomery.internal.kind.bloom.BloomTable;
import java.util.Arrays;
import java.util.List;

/**
 * A key that is known only by its {@linkplain Column#slot slot}. The filters of a following guard hold slots, so no key
 * leaves the process that reads the log, and a key that waits to be carried takes eight bytes.
 */
public record Slot(long value) {
    /** Its puts and batches take folded keys and slots alike. */
    public static LocalFilter filter(KeyHasher<Object> slots) {
        KeyType<Object> keyType =
                KeyType.longs().map("slot", key -> key instanceof Slot slot ? slot.value : slots.hash(key));
        return new LocalFilter(keyType, filter -> {
            // The same bits. Going through the key type would box the slot of every lookup.
            LongBloomFilter ofSlots = (LongBloomFilter)
                    Internals.bloomFilter(KeyType.longs(), filter.seed(), (BloomTable) Internals.table(filter));
            return folded -> ofSlots.mightContain(slots.hash(folded));
        });
    }

    static List<Object> all(long[] values) {
        return Arrays.stream(values).<Object>mapToObj(Slot::new).toList();
    }
}
