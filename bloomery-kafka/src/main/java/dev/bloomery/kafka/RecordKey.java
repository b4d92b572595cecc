package dev.bloomery.kafka;

import dev.bloomery.dedup.internal.delivery.KeyText;
import dev.bloomery.internal.Arguments;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Says which records are copies of each other: those of one topic with equal keys. There is no default, because <b>two
 * different events with one key lose the second</b>. An id that the producer gives each event is the safest.
 */
@FunctionalInterface
public interface RecordKey<K, V> {
    /** Returns null or a blank string if the record has no key. A failure fails the record. */
    @Nullable
    String of(ConsumerRecord<K, V> record) throws Exception;

    /** The last header of that name. Bytes that are not UTF-8 text become {@code 0x} and their hex digits. */
    static <K, V> RecordKey<K, V> header(String name) {
        Arguments.require(!name.isBlank(), "name", '"' + name + '"', "the name of a header");
        return record -> {
            Header header = record.headers().lastHeader(name);
            return header == null ? null : KeyText.of(header.value());
        };
    }

    /**
     * The record's own key, which must be text, bytes, an integer, a UUID or an enum. Wrong if it names an order or a
     * user that has several events, as it usually does.
     */
    static <K, V> RecordKey<K, V> recordKey() {
        return record -> KeyText.of(record.key());
    }

    /**
     * {@code PARTITION-OFFSET-TIMESTAMP}. It catches redeliveries, but not a record that the producer sent again. The
     * timestamp tells records apart when offsets are used again, as in a topic that was deleted and created anew.
     */
    static <K, V> RecordKey<K, V> position() {
        return record -> record.partition() + "-" + record.offset() + "-" + record.timestamp();
    }
}
