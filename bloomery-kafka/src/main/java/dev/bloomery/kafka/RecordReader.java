package dev.bloomery.kafka;

import dev.bloomery.dedup.internal.delivery.MessageReader;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** One group's view of records. */
record RecordReader<K, V>(String group, RecordKey<K, V> keys) implements MessageReader<ConsumerRecord<K, V>> {
    @Override
    public @Nullable String key(ConsumerRecord<K, V> record) throws Exception {
        return keys.of(record);
    }

    /** A topic cannot contain a slash. */
    @Override
    public String scope(ConsumerRecord<K, V> record) {
        return group + "/" + record.topic();
    }

    @Override
    public String describe(ConsumerRecord<K, V> record) {
        return "Group " + group + ": record " + record.offset() + " of " + record.topic() + "-" + record.partition();
    }
}
