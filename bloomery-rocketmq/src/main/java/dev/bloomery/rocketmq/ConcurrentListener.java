package dev.bloomery.rocketmq;

import dev.bloomery.dedup.internal.delivery.Delivery;
import dev.bloomery.dedup.internal.delivery.DeliveryPolicy;
import dev.bloomery.dedup.internal.delivery.Job;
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
 * Handles every message of a batch, also those behind a failure. RocketMQ lets a batch acknowledge only a prefix, and
 * sends the rest back. That is harmless for a finished message that has a key and a retry to spare, because it is skipped
 * when it returns. In any other case the failed messages are sent back one by one, and the whole batch is acknowledged.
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
        boolean[] acknowledged = new boolean[batch.size()];
        boolean failed = false;
        boolean singly = false;
        for (int i = 0; i < acknowledged.length; i++) {
            acknowledged[i] = settle(batch.get(i));
            singly |= failed && acknowledged[i] && !mayReturn(batch.get(i));
            failed |= !acknowledged[i];
        }
        Client.clearInterrupt();
        singly = singly && !client.isBroadcasting();
        int prefix = 0;
        while (prefix < acknowledged.length
                && (acknowledged[prefix] || (singly && client.sendBack(messages.get(prefix), context)))) {
            prefix++;
        }
        context.setAckIndex(prefix - 1);
        return prefix == 0 ? ConsumeConcurrentlyStatus.RECONSUME_LATER : ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
    }

    private boolean mayReturn(Delivery<MessageExt> delivery) {
        return delivery.isSettled()
                && delivery.hasKey()
                && delivery.message.getReconsumeTimes() == 0
                && client.maxRetries() > 0;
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
            if (policy.isClosed()
                    || !pauseUnlessShutDown()
                    || Thread.currentThread().isInterrupted()) {
                policy.log(Level.ERROR, delivery.message, "cannot wait any longer, and uses up a retry", null);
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
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(client.consumer.getSuspendCurrentQueueTimeMillis()));
        return !client.isShutDown();
    }
}
