package dev.bloomery.kafka;

import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Does one record's work before it returns. To have the record retried, it throws. */
@FunctionalInterface
public interface Handler<K, V> {
    void handle(ConsumerRecord<K, V> record) throws Exception;
}
