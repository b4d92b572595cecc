package dev.bloomery.rocketmq;

import dev.bloomery.dedup.internal.delivery.MessageReader;
import java.util.HashMap;
import java.util.List;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.exception.MQBrokerException;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.impl.consumer.DefaultMQPushConsumerImpl;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.client.producer.SendStatus;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.common.ServiceState;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageConst;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.remoting.exception.RemotingException;
import org.apache.rocketmq.remoting.protocol.heartbeat.MessageModel;
import org.jspecify.annotations.Nullable;

/** A consumer's messages, and the parts of RocketMQ's client that lie behind its API. */
record Client(DefaultMQPushConsumer consumer, MessageKey keys, String instance) implements MessageReader<MessageExt> {
    /** Five seconds, with the broker's default levels. */
    private static final int DELAY_LEVEL = 2;

    private static final int DEFAULT_RETRIES = 16;

    @Override
    public @Nullable String key(MessageExt message) throws Exception {
        return keys.of(message);
    }

    /** Groups and topics cannot contain a slash. The client has given a retried message its first topic back. */
    @Override
    public String scope(MessageExt message) {
        return consumer.getConsumerGroup() + "/" + message.getTopic() + (isBroadcasting() ? "/" + instance : "");
    }

    @Override
    public String describe(MessageExt message) {
        return "Group " + consumer.getConsumerGroup() + ": message " + message.getMsgId() + " of " + message.getTopic()
                + " (retry " + message.getReconsumeTimes() + ")";
    }

    boolean isBroadcasting() {
        return consumer.getMessageModel() == MessageModel.BROADCASTING;
    }

    /**
     * Sends a copy to the group's retry topic, which no other group reads, with its id and its count of retries
     * unchanged. It goes through the client's own producer, so it needs no more rights or settings than a retry does.
     */
    void republish(MessageExt message)
            throws MQClientException, RemotingException, MQBrokerException, InterruptedException {
        Message copy = new Message(MixAll.getRetryTopic(consumer.getConsumerGroup()), message.getBody());
        copy.setFlag(message.getFlag());
        MessageAccessor.setProperties(copy, new HashMap<>(message.getProperties()));
        MessageAccessor.clearProperty(copy, MessageConst.PROPERTY_TRANSACTION_PREPARED);
        MessageAccessor.putProperty(
                copy, MessageConst.PROPERTY_RETRY_TOPIC, consumer.withNamespace(message.getTopic()));
        if (MessageAccessor.getOriginMessageId(copy) == null) {
            MessageAccessor.setOriginMessageId(copy, message.getMsgId());
        }
        MessageAccessor.setReconsumeTime(copy, Integer.toString(message.getReconsumeTimes()));
        // The broker dead-letters a message whose count is above this.
        MessageAccessor.setMaxReconsumeTimes(copy, Integer.toString(Integer.MAX_VALUE));
        copy.setDelayTimeLevel(DELAY_LEVEL);
        SendResult result =
                internals().getmQClientFactory().getDefaultMQProducer().send(copy);
        if (result.getSendStatus() != SendStatus.SEND_OK) {
            throw new MQClientException("the broker answered " + result.getSendStatus(), null);
        }
    }

    int maxRetries() {
        return consumer.getMaxReconsumeTimes() < 0 ? DEFAULT_RETRIES : consumer.getMaxReconsumeTimes();
    }

    /** Whether the client dead-letters this whole orderly batch if it is suspended. By default it never does. */
    boolean isLastOrderlyTry(List<MessageExt> batch) {
        int most = consumer.getMaxReconsumeTimes();
        return most != -1 && batch.stream().allMatch(message -> message.getReconsumeTimes() >= most);
    }

    /**
     * Must precede a listener's return. On an interrupted thread, as at a shutdown, the client fails to lock its queue,
     * skips the retry of a failed message, and then moves the offset past it. Its pool does not need the flag to stop.
     */
    static void clearInterrupt() {
        Thread.interrupted();
    }

    boolean isShutDown() {
        return internals().getServiceState() == ServiceState.SHUTDOWN_ALREADY;
    }

    @SuppressWarnings("deprecation") // There is no other way to the client's producer and state.
    private DefaultMQPushConsumerImpl internals() {
        return consumer.getDefaultMQPushConsumerImpl();
    }
}
