package dev.bloomery.rocketmq.grpc;

import dev.bloomery.dedup.internal.delivery.DeliveryPolicy;
import dev.bloomery.internal.runtime.RecurringTask;
import dev.bloomery.internal.runtime.TaskQueue;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.rocketmq.client.apis.ClientException;
import org.apache.rocketmq.client.apis.consumer.SimpleConsumer;
import org.apache.rocketmq.client.apis.message.MessageView;

/**
 * Keeps a simple consumer's messages invisible until each is acknowledged or let go. One that became visible would be
 * delivered again, which uses up a retry.
 */
final class InvisibleMessages implements AutoCloseable {
    private final SimpleConsumer consumer;
    private final DeliveryPolicy<MessageView> policy;
    private final Duration invisibleTime;
    private final RecurringTask renewal;

    /** A renewal replaces the receipt that an acknowledgement needs, so the two never overlap for one message. */
    private final List<MessageView> held;

    private long renewedAt = System.nanoTime();

    InvisibleMessages(
            SimpleConsumer consumer,
            DeliveryPolicy<MessageView> policy,
            List<MessageView> messages,
            Duration invisibleTime,
            TaskQueue queue) {
        this.consumer = consumer;
        this.policy = policy;
        this.invisibleTime = invisibleTime;
        this.held = new ArrayList<>(messages);
        this.renewal = queue.repeat("Keeping messages invisible", invisibleTime.dividedBy(8), this::renewIfDue);
    }

    private synchronized void renewIfDue() {
        long now = System.nanoTime();
        if (now - renewedAt < invisibleTime.toNanos() / 4) {
            return;
        }
        renewedAt = now;
        for (MessageView message : held) {
            try {
                consumer.changeInvisibleDuration(message, invisibleTime);
            } catch (ClientException e) {
                policy.log(Level.WARNING, message, "could not be kept invisible, and may use up a retry: " + e, null);
            }
        }
    }

    /** The message comes back when its invisible time is over. */
    synchronized void letGo(MessageView message) {
        held.remove(message);
    }

    void acknowledge(MessageView message) {
        letGo(message);
        try {
            consumer.ack(message);
        } catch (ClientException e) {
            policy.log(Level.WARNING, message, "is done but was not acknowledged, so it will come again: " + e, null);
        }
    }

    @Override
    public void close() {
        renewal.close();
    }
}
