package dev.bloomery.kafka;

import java.sql.Connection;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A {@link BatchHandler} whose statements commit together with the records' rows in the ledger. */
@FunctionalInterface
public interface BatchTransactionHandler<K, V> {
    /** It must not commit, roll back or close the connection; to roll back, it throws. */
    void handle(List<ConsumerRecord<K, V>> records, Connection connection) throws Exception;
}
