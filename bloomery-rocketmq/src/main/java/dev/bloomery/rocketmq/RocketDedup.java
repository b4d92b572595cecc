package dev.bloomery.rocketmq;

import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.DeliveryStats;
import dev.bloomery.dedup.internal.delivery.Declined;
import dev.bloomery.dedup.internal.delivery.DeliveryPolicy;
import dev.bloomery.dedup.internal.delivery.Job;
import dev.bloomery.internal.Arguments;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyContext;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.common.message.MessageExt;

/**
 * Makes listeners that skip duplicates, for one consumer.
 *
 * <pre>{@code
 * consumer.registerMessageListener(RocketDedup.of(consumer, dedup, MessageKey.property("eventId"))
 *         .concurrently((message, connection) -> ship(connection, message)));
 * }</pre>
 *
 * <p>A key's {@linkplain dev.bloomery.dedup.DedupKey#scope scope} is {@code GROUP/TOPIC}, or {@code
 * GROUP/TOPIC/INSTANCE} when broadcasting. A message is acknowledged only when its work is done, or when the broker has
 * taken a new copy of it. Failures are logged to {@code dev.bloomery.rocketmq}, and retried as RocketMQ does.
 */
public final class RocketDedup {
    private static final System.Logger LOG = System.getLogger("dev.bloomery.rocketmq");

    private final Deduplicator dedup;
    private final Client client;
    private final DeliveryPolicy<MessageExt> policy;
    private final LongAdder republished = new LongAdder();
    private final LongAdder abandoned = new LongAdder();

    private RocketDedup(Builder builder) {
        dedup = builder.dedup;
        client = new Client(builder.consumer, builder.key, builder.instance);
        policy = new DeliveryPolicy<>(builder.dedup, client, builder.noKey == NoKey.FAIL, builder.busyWait, LOG);
    }

    /** With the default options. */
    public static RocketDedup of(DefaultMQPushConsumer consumer, Deduplicator dedup, MessageKey key) {
        return builder(consumer, dedup, key).build();
    }

    public static Builder builder(DefaultMQPushConsumer consumer, Deduplicator dedup, MessageKey key) {
        return new Builder(consumer, dedup, key);
    }

    /** A concurrent listener. With a ledger, this needs managed transactions. */
    public MessageListenerConcurrently concurrently(Handler handler) {
        return new ConcurrentListener(client, policy, Job.plain(dedup, handler::handle), republished, abandoned);
    }

    /** A concurrent listener for a deduplicator with a ledger. Each message has its own transaction. */
    public MessageListenerConcurrently concurrently(TransactionHandler handler) {
        return new ConcurrentListener(
                client, policy, Job.transactional(dedup, handler::handle), republished, abandoned);
    }

    /** An orderly listener. With a ledger, this needs managed transactions. */
    public MessageListenerOrderly orderly(Handler handler) {
        return new OrderlyListener(client, policy, Job.plain(dedup, handler::handle));
    }

    /** An orderly listener for a deduplicator with a ledger. Each message has its own transaction. */
    public MessageListenerOrderly orderly(TransactionHandler handler) {
        return new OrderlyListener(client, policy, Job.transactional(dedup, handler::handle));
    }

    /** Puts an existing listener behind the deduplicator. It is then given one message a call. */
    public MessageListenerConcurrently wrap(MessageListenerConcurrently listener) {
        requirePlain(listener);
        return (messages, context) -> concurrently(message -> {
                    ConsumeConcurrentlyContext own = new ConsumeConcurrentlyContext(context.getMessageQueue());
                    ConsumeConcurrentlyStatus status = listener.consumeMessage(List.of(message), own);
                    if (status != ConsumeConcurrentlyStatus.CONSUME_SUCCESS || own.getAckIndex() < 0) {
                        // A level below zero would dead-letter the rest of the batch too.
                        int level = own.getDelayLevelWhenNextConsume();
                        context.setDelayLevelWhenNextConsume(messages.size() == 1 ? level : Math.max(0, level));
                        throw new Declined(status);
                    }
                })
                .consumeMessage(messages, context);
    }

    /** Puts an existing listener behind the deduplicator. It is then given one message a call, and each is committed. */
    public MessageListenerOrderly wrap(MessageListenerOrderly listener) {
        requirePlain(listener);
        return (messages, context) -> orderly(message -> {
                    try {
                        ConsumeOrderlyStatus status = listener.consumeMessage(List.of(message), context);
                        if (!isSuccess(status)) {
                            throw new Declined(status);
                        }
                    } finally {
                        context.setAutoCommit(true);
                    }
                })
                .consumeMessage(messages, context);
    }

    private void requirePlain(Object listener) {
        Objects.requireNonNull(listener, "listener is null");
        Job.requirePlain(dedup);
    }

    @SuppressWarnings("deprecation") // Listeners that commit by hand still return it.
    private static boolean isSuccess(ConsumeOrderlyStatus status) {
        return status == ConsumeOrderlyStatus.SUCCESS || status == ConsumeOrderlyStatus.COMMIT;
    }

    public ListenerStats stats() {
        return new ListenerStats(republished.sum(), policy.stats().refused(), abandoned.sum());
    }

    /** The counts that the listeners of all brokers have. */
    public DeliveryStats deliveryStats() {
        return policy.stats();
    }

    /** The options of a consumer's listeners. */
    public static final class Builder {
        private static final String INSTANCE = "[!-~]{1,100}";

        private final DefaultMQPushConsumer consumer;
        private final Deduplicator dedup;
        private final MessageKey key;
        private NoKey noKey = NoKey.PROCESS;
        private Duration busyWait = DeliveryPolicy.DEFAULT_BUSY_WAIT;
        private String instance = UUID.randomUUID().toString();

        private Builder(DefaultMQPushConsumer consumer, Deduplicator dedup, MessageKey key) {
            this.consumer = Objects.requireNonNull(consumer, "consumer is null");
            this.dedup = Objects.requireNonNull(dedup, "dedup is null");
            this.key = Objects.requireNonNull(key, "key is null");
        }

        /** The default is {@link NoKey#PROCESS}. */
        public Builder whenNoKey(NoKey policy) {
            noKey = Objects.requireNonNull(policy, "policy is null");
            return this;
        }

        /**
         * How long a consumer thread waits for other copies to finish, from zero to a minute, before it hands its own
         * back. The default is one second.
         */
        public Builder busyWait(Duration wait) {
            busyWait = DeliveryPolicy.requireBusyWait(wait);
            return this;
        }

        /**
         * When broadcasting, a name that no other consumer of the group has, so that this one remembers its keys across
         * restarts. The default is random. RocketMQ's client id would not do, since processes on one host can share it.
         */
        public Builder instance(String name) {
            Arguments.require(
                    name.matches(INSTANCE), "instance", '"' + name + '"', "1 to 100 ASCII characters without spaces");
            instance = name;
            return this;
        }

        public RocketDedup build() {
            return new RocketDedup(this);
        }
    }
}
