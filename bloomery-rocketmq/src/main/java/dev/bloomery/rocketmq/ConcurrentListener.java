package dev.bloomery.rocketmq;

import dev.bloomery.dedup.internal.delivery.Delivery;
import dev.bloomery.dedup.internal.delivery.DeliveryPolicy;
import dev.bloomery.dedup.internal.delivery.DeliveryPolicy.Job;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyContext;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.common.message.MessageExt;

/**
 * Acknowledges the messages before the first failure, which is all that RocketMQ lets a batch say. The messages behind
 * a failure are handled all the same: they come back with it, so if it fails each time they would otherwise be
 * dead-lettered untried.
 */
record ConcurrentListener(
        Client client,
        DeliveryPolicy<MessageExt> policy,
        Job<MessageExt> job,
        LongAdder republished,
        LongAdder abandoned)
        implements MessageListenerConcurrently {
    @Override
    public ConsumeConcurrentlyStatus consumeMessage(List<MessageExt> messages, ConsumeConcurrentlyContext context) {
        List<Delivery<MessageExt>> batch = policy.handle(messages, job);
        int prefix = 0;
        for (int i = 0; i < batch.size(); i++) {
            if (settle(batch.get(i)) && prefix == i) {
                prefix++;
            }
        }
        Client.clearInterrupt();
        context.setAckIndex(prefix - 1);
        return prefix == 0 ? ConsumeConcurrentlyStatus.RECONSUME_LATER : ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
    }

    /** Returns whether the message may be acknowledged. */
    private boolean settle(Delivery<MessageExt> delivery) {
        if (client.isBroadcasting()) {
            return retryInPlace(delivery);
        }
        // Asking for a retry would use one up, and the last would dead-letter the message.
        while (delivery.isWaiting()) {
            if (republish(delivery.message)) {
                return true;
            }
            if (!pauseUnlessShutDown() || Thread.currentThread().isInterrupted()) {
                return false;
            }
            policy.retry(delivery, job);
        }
        return delivery.isSettled();
    }

    private boolean republish(MessageExt message) {
        try {
            client.republish(message);
            republished.increment();
            return true;
        } catch (Exception e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            policy.log(Level.WARNING, message, "could not be published again, so it waits: " + e, null);
            return false;
        }
    }

    /**
     * A broadcast has no retry topic, and the client drops whatever is not acknowledged. So an interrupt does not end the
     * retries. A shutdown does, and by then the client has saved its offsets, which lie before this message.
     */
    private boolean retryInPlace(Delivery<MessageExt> delivery) {
        int retries = client.maxRetries();
        while (!delivery.isSettled()) {
            Client.clearInterrupt();
            if ((!delivery.isWaiting() && retries-- <= 0) || !pauseUnlessShutDown()) {
                abandoned.increment();
                policy.log(Level.ERROR, delivery.message, "is given up: a broadcast is not delivered again", null);
                return false;
            }
            policy.retry(delivery, job);
        }
        return true;
    }

    private boolean pauseUnlessShutDown() {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(client.consumer().getSuspendCurrentQueueTimeMillis()));
        return !client.isShutDown();
    }
}
