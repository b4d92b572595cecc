package dev.bloomery.spring.internal.listeners;

import dev.bloomery.dedup.internal.delivery.Declined;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.support.Acknowledgment;

/** What a listener that acknowledges by hand gets. The real offset must not be committed before the ledger's row is. */
final class DeferredAcknowledgment implements Acknowledgment {
    private final int records;
    private volatile boolean acknowledged;
    private volatile @Nullable Duration sleep;

    DeferredAcknowledgment(int records) {
        this.records = records;
    }

    @Override
    public void acknowledge() {
        acknowledged = true;
    }

    @Override
    public void acknowledge(int index) {
        acknowledged = index == records - 1;
    }

    @Override
    public void nack(Duration time) {
        sleep = time;
    }

    @Override
    public void nack(int index, Duration time) {
        sleep = time;
    }

    /** Null unless the listener asked for a redelivery. */
    @Nullable
    Duration sleep() {
        return sleep;
    }

    /** Throws unless the listener's work is done. */
    void requireDone() throws Declined {
        if (sleep != null) {
            throw new Declined("after a nack");
        }
        if (!acknowledged) {
            throw new IllegalStateException("The listener returned without acknowledge(). With @Deduplicate, it must"
                    + " finish its work and acknowledge before it returns.");
        }
    }
}
