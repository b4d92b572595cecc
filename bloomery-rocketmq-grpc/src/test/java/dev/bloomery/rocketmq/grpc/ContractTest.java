package dev.bloomery.rocketmq.grpc;

import dev.bloomery.contract.ListenerContract;
import dev.bloomery.contract.Subscription;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"push", "push, FIFO", "simple", "simple, FIFO"})
class ContractTest extends ListenerContract {
    @Parameter
    String kind;

    @Override
    protected Subscription subscribe(int retries) throws Exception {
        return new ProxyTopic(kind.startsWith("push"), keepsOrder(), 1, retries);
    }

    @Override
    protected boolean keepsOrder() {
        return kind.endsWith("FIFO");
    }
}
