package dev.bloomery.rocketmq;

import dev.bloomery.dedup.internal.delivery.Delivery;
import dev.bloomery.dedup.internal.delivery.DeliveryPolicy;
import dev.bloomery.dedup.internal.delivery.DeliveryPolicy.Job;
import java.util.List;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyContext;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.common.message.MessageExt;

/**
 * Handles no message before all earlier ones are settled. Otherwise it suspends the queue, and the client passes the
 * whole batch again; the settled part is then skipped as duplicates. On the last try it goes on behind a failure,
 * because the client then dead-letters the whole batch.
 */
record OrderlyListener(Client client, DeliveryPolicy<MessageExt> policy, Job<MessageExt> job)
        implements MessageListenerOrderly {
    @Override
    public ConsumeOrderlyStatus consumeMessage(List<MessageExt> messages, ConsumeOrderlyContext context) {
        List<Delivery<MessageExt>> rest = policy.handleInOrder(messages, job);
        boolean settled = rest.isEmpty();
        while (!rest.isEmpty() && !rest.get(0).isWaiting() && client.isLastOrderlyTry(messages)) {
            rest = policy.handleInOrder(messages.subList(messages.size() - rest.size() + 1, messages.size()), job);
        }
        if (!rest.isEmpty() && rest.get(0).isWaiting()) {
            // The client counts a suspension as a retry. This cancels that.
            messages.forEach(message -> message.setReconsumeTimes(message.getReconsumeTimes() - 1));
        }
        Client.clearInterrupt();
        return settled ? ConsumeOrderlyStatus.SUCCESS : ConsumeOrderlyStatus.SUSPEND_CURRENT_QUEUE_A_MOMENT;
    }
}
