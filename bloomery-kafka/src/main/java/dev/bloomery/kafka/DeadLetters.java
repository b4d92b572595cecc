package dev.bloomery.kafka;

import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Takes the records that have used up their retries, for example by sending them to another topic. */
@FunctionalInterface
public interface DeadLetters<K, V> {
    /** The record's offset is committed when this returns, so wait until it is stored. If this throws, it is retried. */
    void accept(ConsumerRecord<K, V> record, Throwable failure) throws Exception;
}
