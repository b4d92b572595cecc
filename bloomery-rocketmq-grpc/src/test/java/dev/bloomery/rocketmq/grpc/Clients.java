package dev.bloomery.rocketmq.grpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.Map;
import org.apache.rocketmq.client.apis.ClientConfiguration;
import org.apache.rocketmq.client.apis.ClientException;
import org.apache.rocketmq.client.apis.ClientServiceProvider;
import org.apache.rocketmq.client.apis.consumer.FilterExpression;
import org.apache.rocketmq.client.apis.consumer.MessageListener;
import org.apache.rocketmq.client.apis.consumer.PushConsumer;
import org.apache.rocketmq.client.apis.consumer.SimpleConsumer;
import org.apache.rocketmq.client.apis.message.MessageView;

/** Makes the consumers of one group. */
record Clients(String address, String group, String topic) {
    static final Duration INVISIBLE = Duration.ofSeconds(4);

    static {
        System.setProperty("rocketmq.log.root", "target/client-logs");
    }

    private ClientConfiguration configuration() {
        return ClientConfiguration.newBuilder()
                .setEndpoints(address)
                .enableSsl(false)
                .setRequestTimeout(Duration.ofSeconds(30))
                .build();
    }

    PushConsumer push(MessageListener listener) throws ClientException {
        return ClientServiceProvider.loadService()
                .newPushConsumerBuilder()
                .setClientConfiguration(configuration())
                .setConsumerGroup(group)
                .setSubscriptionExpressions(Map.of(topic, FilterExpression.SUB_ALL))
                .setConsumptionThreadCount(4)
                .setMessageListener(listener)
                .build();
    }

    SimpleConsumer simple() throws ClientException {
        return ClientServiceProvider.loadService()
                .newSimpleConsumerBuilder()
                .setClientConfiguration(configuration())
                .setConsumerGroup(group)
                .setSubscriptionExpressions(Map.of(topic, FilterExpression.SUB_ALL))
                .setAwaitDuration(Duration.ofMillis(500))
                .build();
    }

    static String body(MessageView message) {
        return UTF_8.decode(message.getBody()).toString();
    }
}
