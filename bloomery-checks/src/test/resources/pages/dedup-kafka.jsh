import dev.bloomery.kafka.*;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.*;
import org.apache.kafka.common.TopicPartition;
var dedup = Deduplicator.builder().window(Duration.ofHours(1)).expectedKeys(10).filterOnly(1e-9).build();
var partition = new TopicPartition("orders", 0);
var consumer = new MockConsumer<String, String>("earliest");
consumer.assign(Set.of(partition));
consumer.updateBeginningOffsets(Map.of(partition, 0L));
for (int offset = 0; offset < 2; offset++) {
    var copy = new ConsumerRecord<String, String>("orders", 0, offset, null, "order-42");
    copy.headers().add("eventId", new byte[] {'7'});
    consumer.addRecord(copy);
}
var running = new AtomicBoolean(true);
var shipped = new ArrayList<String>();
void ship(String order) { shipped.add(order); running.set(false); }
// The page's code runs here.
assertThat(shipped).containsExactly("order-42");
assertThat(consumer.committed(Set.of(partition)).get(partition).offset()).isEqualTo(2);
