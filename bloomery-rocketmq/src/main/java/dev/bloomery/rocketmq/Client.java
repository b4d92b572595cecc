package dev.bloomery.rocketmq;

import dev.bloomery.dedup.internal.delivery.MessageReader;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.HashMap;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyContext;
import org.apache.rocketmq.client.exception.MQBrokerException;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.impl.consumer.ConsumeMessageConcurrentlyService;
import org.apache.rocketmq.client.impl.consumer.ConsumeMessageOrderlyService;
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
import org.jspecify.annotations.Nullable;

/** A consumer's messages, and the parts of RocketMQ's client that lie behind its API. */
final class Client implements MessageReader<MessageExt> {
    /** Five seconds, with the broker's default levels. */
    private static final int DELAY_LEVEL = 2;

    private static final int DEFAULT_RETRIES = 16;

    /** Its return type moved to another package in RocketMQ 5.1, so a direct call links with only some versions. */
    private static final Method MESSAGE_MODEL = messageModel();

    final DefaultMQPushConsumer consumer;

    /** The messages of suspended orderly batches that need no further attempt. The client passes the same objects again. */
    final Set<MessageExt> finished = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private final MessageKey keys;
    private final String instance;

    Client(DefaultMQPushConsumer consumer, MessageKey keys, String instance) {
        this.consumer = consumer;
        this.keys = keys;
        this.instance = instance;
    }

    private static Method messageModel() {
        try {
            return DefaultMQPushConsumer.class.getMethod("getMessageModel");
        } catch (NoSuchMethodException e) {
            throw new LinkageError("Bloomery needs RocketMQ's client 4.9 or 5", e);
        }
    }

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
        try {
            return ((Enum<?>) MESSAGE_MODEL.invoke(consumer)).name().equals("BROADCASTING");
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Could not read the consumer's message model", e);
        }
    }

    /**
     * Sends a copy to the group's retry topic, which no other group reads, with its id and its count of retries
     * unchanged. It goes through the client's own producer, whose group is {@code CLIENT_INNER_PRODUCER}.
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

    /** By default, an orderly message is retried for ever. */
    int maxOrderlyRetries() {
        return consumer.getMaxReconsumeTimes() == -1 ? Integer.MAX_VALUE : consumer.getMaxReconsumeTimes();
    }

    /** Has one failed message retried or dead-lettered, as the client does for a batch. Returns whether that worked. */
    boolean sendBack(MessageExt message, ConsumeConcurrentlyContext context) {
        return internals().getConsumeMessageService() instanceof ConsumeMessageConcurrentlyService service
                && service.sendMessageBack(message, context);
    }

    /** Dead-letters one orderly message that has had its retries. Returns whether that worked. */
    boolean deadLetter(MessageExt message) {
        return internals().getConsumeMessageService() instanceof ConsumeMessageOrderlyService service
                && service.sendMessageBack(message);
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
