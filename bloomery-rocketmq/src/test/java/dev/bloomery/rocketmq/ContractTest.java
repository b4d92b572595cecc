package dev.bloomery.rocketmq;

import dev.bloomery.contract.ListenerContract;
import dev.bloomery.contract.Subscription;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

@ParameterizedClass
@CsvSource({"OLDEST, false", "OLDEST, true", "NEWEST, false", "NEWEST, true"})
class ContractTest extends ListenerContract {
    @Parameter(0)
    ClientVersion version;

    @Parameter(1)
    boolean orderly;

    @Override
    protected Subscription subscribe(int retries) throws Exception {
        return new RemotingTopic(new Scene(1), version.consumers(), orderly, retries);
    }

    @Override
    protected boolean keepsOrder() {
        return orderly;
    }
}
