package dev.bloomery.kafka;

import java.sql.Connection;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A {@link Handler} whose statements commit together with the record's row in the ledger. */
@FunctionalInterface
public interface TransactionHandler<K, V> {
    /** It must not commit, roll back or close the connection; to roll back, it throws. */
    void handle(ConsumerRecord<K, V> record, Connection connection) throws Exception;
}
