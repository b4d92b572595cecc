package dev.bloomery.rocketmq;

import dev.bloomery.contract.EndToEndContract;
import dev.bloomery.contract.Subscription;
import dev.bloomery.testkit.ChildJvm;
import dev.bloomery.testkit.RocketMqServer;
import java.io.IOException;
import java.util.List;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.exception.MQClientException;

/** The process that is killed has the newest client, and the other has the oldest. */
class MixedClientsTest extends EndToEndContract {
    private final Scene scene = new Scene(4);

    MixedClientsTest() throws Exception {}

    @Override
    protected Subscription subscribe() {
        return new RemotingTopic(scene, new ClientConsumers(), false, 16);
    }

    @Override
    protected String address() {
        return scene.server.address();
    }

    @Override
    protected List<String> command(String... arguments) throws IOException {
        List<String> oldest =
                List.of("-cp", ClientVersion.oldestClassPath(), "-Drocketmq.client.logRoot=target/client-logs");
        return ChildJvm.command(arguments[0].equals("second") ? oldest : List.of(), Main.class, arguments);
    }

    static final class Main {
        private Main() {}

        public static void main(String[] arguments) throws MQClientException {
            var worker = new dev.bloomery.contract.Worker(arguments);
            DefaultMQPushConsumer consumer = RocketMqServer.consumer(worker.address, worker.group, worker.topic);
            consumer.setConsumeThreadMin(4);
            consumer.setConsumeMessageBatchMaxSize(4);
            consumer.registerMessageListener(RocketDedup.of(consumer, worker.dedup, MessageKey.keys())
                    .concurrently((message, connection) -> worker.handle(message.getKeys(), connection)));
            consumer.start();
        }
    }
}
