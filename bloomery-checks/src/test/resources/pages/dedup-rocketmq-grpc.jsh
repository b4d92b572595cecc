import dev.bloomery.rocketmq.grpc.GrpcDedup;
import dev.bloomery.rocketmq.grpc.MessageKey;
import org.apache.rocketmq.client.apis.consumer.*;
import org.apache.rocketmq.client.apis.message.MessageView;
var dedup = Deduplicator.builder().window(Duration.ofHours(1)).expectedKeys(10).filterOnly(1e-9).build();
var calls = new HashMap<String, Object>();
<T> T stub(Class<T> type, Map<String, Object> answers) {
    return type.cast(java.lang.reflect.Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
        calls.put(method.getName(), arguments == null ? null : arguments[0]);
        return method.getName().equals("equals") ? self == arguments[0] : answers.getOrDefault(method.getName(), self);
    }));
}
var received = stub(MessageView.class, Map.of("getTopic", "orders", "getProperties", Map.of("eventId", "7"), "getMessageGroup", Optional.empty()));
var pushConsumerBuilder = stub(PushConsumerBuilder.class, Map.of());
var simpleConsumer = stub(SimpleConsumer.class, Map.of("getConsumerGroup", "shipping", "receive", List.of(received)));
var shipped = new ArrayList<MessageView>();
void ship(MessageView message) { shipped.add(message); }
// The page's code runs here.
assertThat(calls.get("ack") == received).isTrue();
assertThat((Object) ((MessageListener) calls.get("setMessageListener")).consume(received)).isEqualTo(ConsumeResult.SUCCESS);
assertThat(shipped.size()).isOne();
