package dev.bloomery.kafka;

import dev.bloomery.contract.ListenerContract;
import dev.bloomery.contract.Subscription;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

@ParameterizedClass
@CsvSource({"classic, false", "consumer, false", "classic, true"})
class ContractTest extends ListenerContract {
    @Parameter(0)
    String protocol;

    @Parameter(1)
    boolean batches;

    @Override
    protected Subscription subscribe(int retries) throws Exception {
        PollLoop topic = new PollLoop(1, retries);
        topic.settings.put("group.protocol", protocol);
        topic.batches = batches;
        return topic;
    }

    @Override
    protected boolean repeatsFailedBatches() {
        return batches;
    }

    @Override
    protected boolean keepsOrder() {
        return true;
    }
}
