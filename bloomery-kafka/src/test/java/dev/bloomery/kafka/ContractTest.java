package dev.bloomery.kafka;

import dev.bloomery.contract.ListenerContract;
import dev.bloomery.contract.Subscription;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"classic", "consumer"})
class ContractTest extends ListenerContract {
    @Parameter
    String protocol;

    @Override
    protected Subscription subscribe(int retries) throws Exception {
        PollLoop topic = new PollLoop(1, retries);
        topic.settings.put("group.protocol", protocol);
        return topic;
    }

    @Override
    protected boolean keepsOrder() {
        return true;
    }
}
