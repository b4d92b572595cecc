package dev.bloomery.rocketmq.grpc;

import dev.bloomery.dedup.internal.delivery.MessageReader;
import org.apache.rocketmq.client.apis.message.MessageView;
import org.jspecify.annotations.Nullable;

/** One group's view of messages. */
record ViewReader(String group, MessageKey keys) implements MessageReader<MessageView> {
    @Override
    public @Nullable String key(MessageView message) throws Exception {
        return keys.of(message);
    }

    @Override
    public String scope(MessageView message) {
        return group + "/" + message.getTopic();
    }

    @Override
    public String describe(MessageView message) {
        return "Group " + group + ": message " + message.getMessageId() + " of " + message.getTopic() + " (attempt "
                + message.getDeliveryAttempt() + ")";
    }
}
