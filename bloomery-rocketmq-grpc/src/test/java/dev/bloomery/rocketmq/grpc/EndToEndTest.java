package dev.bloomery.rocketmq.grpc;

import dev.bloomery.contract.EndToEndContract;
import dev.bloomery.contract.Subscription;
import dev.bloomery.contract.Worker;
import dev.bloomery.testkit.ChildJvm;
import java.util.List;
import org.apache.rocketmq.client.apis.ClientException;
import org.apache.rocketmq.client.apis.consumer.SimpleConsumer;

/** The process that is killed has a simple consumer, and the other has a push consumer. */
class EndToEndTest extends EndToEndContract {
    @Override
    protected Subscription subscribe() throws Exception {
        return new ProxyTopic(true, false, 4, 16);
    }

    @Override
    protected String address() {
        return ProxyTopic.address();
    }

    @Override
    protected List<String> command(String... arguments) {
        return ChildJvm.command(List.of(), Main.class, arguments);
    }

    static final class Main {
        private Main() {}

        public static void main(String[] arguments) throws ClientException {
            Worker worker = new Worker(arguments);
            Clients clients = new Clients(worker.address, worker.group, worker.topic);
            GrpcDedup rocket = GrpcDedup.of(worker.group, worker.dedup, MessageKey.keys());
            TransactionHandler handler = (message, connection) -> worker.handle(Clients.body(message), connection);
            if (worker.name.equals("second")) {
                clients.push(rocket.listener(handler));
                return;
            }
            SimpleConsumer consumer = clients.simple();
            while (true) {
                rocket.receive(consumer, 8, Clients.INVISIBLE, handler);
            }
        }
    }
}
