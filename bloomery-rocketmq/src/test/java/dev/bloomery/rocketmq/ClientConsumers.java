package dev.bloomery.rocketmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.contract.Subscription;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.DeliveryStats;
import dev.bloomery.testkit.RocketMqServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.remoting.netty.TlsSystemConfig;

/** Uses whichever client its class loader has. */
public final class ClientConsumers implements Consumers {
    private final List<Runnable> closers = new ArrayList<>();

    @Override
    public String jar() {
        return DefaultMQPushConsumer.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .getPath();
    }

    @Override
    public Supplier<DeliveryStats> start(
            Settings settings, Deduplicator dedup, boolean requireKey, Subscription.Handler handler) throws Exception {
        DefaultMQPushConsumer consumer =
                RocketMqServer.consumer(settings.address(), settings.group(), settings.topic());
        consumer.setSuspendCurrentQueueTimeMillis(20);
        consumer.setConsumeMessageBatchMaxSize(8);
        consumer.setMaxReconsumeTimes(settings.retries());
        consumer.setUseTLS(trust(settings));
        RocketDedup listeners = RocketDedup.builder(consumer, dedup, MessageKey.keys())
                .whenNoKey(requireKey ? NoKey.FAIL : NoKey.PROCESS)
                .busyWait(Duration.ofMillis(20))
                .build();
        Handler body = message -> handler.handle(new String(message.getBody(), UTF_8));
        if (settings.orderly()) {
            consumer.registerMessageListener(listeners.orderly(body));
        } else {
            consumer.registerMessageListener(listeners.concurrently(body));
        }
        closers.add(consumer::shutdown);
        consumer.start();
        return listeners::deliveryStats;
    }

    @Override
    public int queues(Settings settings) throws Exception {
        DefaultMQProducer producer = RocketMqServer.configure(new DefaultMQProducer("tls"), settings.address());
        producer.setUseTLS(trust(settings));
        closers.add(producer::shutdown);
        producer.start();
        return producer.fetchPublishMessageQueues(settings.topic()).size();
    }

    /** These are the fields behind the system properties, such as {@code tls.client.authServer}. */
    private static boolean trust(Settings settings) {
        if (settings.trusted() != null) {
            TlsSystemConfig.tlsTestModeEnable = false;
            TlsSystemConfig.tlsClientAuthServer = true;
            TlsSystemConfig.tlsClientTrustCertPath = settings.trusted();
        }
        return settings.trusted() != null;
    }

    @Override
    public void close() {
        closers.forEach(Runnable::run);
    }
}
