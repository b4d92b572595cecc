package dev.bloomery.kafka;

import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Does the work of several records of one partition before it returns. To have them retried, it throws. */
@FunctionalInterface
public interface BatchHandler<K, V> {
    void handle(List<ConsumerRecord<K, V>> records) throws Exception;
}
