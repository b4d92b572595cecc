package dev.bloomery.rocketmq;

import dev.bloomery.dedup.internal.delivery.Delivery;
import dev.bloomery.dedup.internal.delivery.DeliveryPolicy;
import dev.bloomery.dedup.internal.delivery.Job;
import java.util.List;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyContext;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.common.message.MessageExt;

/**
 * Handles no message before all earlier ones are settled or dead-lettered. Otherwise it suspends the queue, and the
 * client passes the whole batch again.
 *
 * <p>The client counts a suspension as a retry of every message in the batch, and dead-letters them together. So this
 * cancels that count for all but the message that failed, and dead-letters that one itself.
 */
record OrderlyListener(Client client, DeliveryPolicy<MessageExt> policy, Job<MessageExt> job)
        implements MessageListenerOrderly {
    @Override
    public ConsumeOrderlyStatus consumeMessage(List<MessageExt> messages, ConsumeOrderlyContext context) {
        ConsumeOrderlyStatus status = consume(messages);
        Client.clearInterrupt();
        return status;
    }

    private ConsumeOrderlyStatus consume(List<MessageExt> messages) {
        int most = client.maxOrderlyRetries();
        List<MessageExt> open = messages.stream()
                .filter(message -> !client.finished.contains(message))
                .toList();
        while (true) {
            List<Delivery<MessageExt>> rest = policy.handleInOrder(open, job);
            if (rest.isEmpty()) {
                return ConsumeOrderlyStatus.SUCCESS;
            }
            int settled = open.size() - rest.size();
            client.finished.addAll(open.subList(0, settled));
            MessageExt first = rest.get(0).message;
            boolean failed = !rest.get(0).isWaiting();
            Client.clearInterrupt();
            if (!failed || first.getReconsumeTimes() < most || !client.deadLetter(first)) {
                if (failed) {
                    first.setReconsumeTimes(first.getReconsumeTimes() + 1);
                }
                messages.forEach(message -> message.setReconsumeTimes(Math.min(message.getReconsumeTimes(), most) - 1));
                return ConsumeOrderlyStatus.SUSPEND_CURRENT_QUEUE_A_MOMENT;
            }
            client.finished.add(first);
            open = open.subList(settled + 1, open.size());
        }
    }
}
