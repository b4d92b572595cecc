package dev.bloomery.rocketmq.grpc;

import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.DeliveryStats;
import dev.bloomery.dedup.internal.delivery.Declined;
import dev.bloomery.dedup.internal.delivery.Delivery;
import dev.bloomery.dedup.internal.delivery.DeliveryPolicy;
import dev.bloomery.dedup.internal.delivery.Job;
import dev.bloomery.internal.Arguments;
import dev.bloomery.internal.runtime.TaskQueue;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.rocketmq.client.apis.ClientException;
import org.apache.rocketmq.client.apis.consumer.ConsumeResult;
import org.apache.rocketmq.client.apis.consumer.MessageListener;
import org.apache.rocketmq.client.apis.consumer.SimpleConsumer;
import org.apache.rocketmq.client.apis.message.MessageView;

/**
 * Skips duplicates for the push consumers and simple consumers of one group, FIFO or not. Thread-safe.
 *
 * <pre>{@code
 * GrpcDedup rocket = GrpcDedup.of("shipping", dedup, MessageKey.property("eventId"));
 * builder.setConsumerGroup("shipping")
 *         .setMessageListener(rocket.listener((message, connection) -> ship(connection, message)));
 * }</pre>
 *
 * <p>A key's {@linkplain dev.bloomery.dedup.DedupKey#scope scope} is {@code GROUP/TOPIC}. This client cannot hand a
 * message back without using up a retry. So a copy that is busy, or that meets an outage, waits on its thread.
 */
public final class GrpcDedup implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger("dev.bloomery.rocketmq.grpc");
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final String group;
    private final Deduplicator dedup;
    private final DeliveryPolicy<MessageView> policy;
    private final TaskQueue renewals = new TaskQueue("rocketmq-renewal", 4, LOG);
    private volatile boolean receivedAny;
    private volatile boolean receivedFifo;
    private volatile boolean closed;

    private GrpcDedup(Builder builder) {
        group = builder.group;
        dedup = builder.dedup;
        policy = new DeliveryPolicy<>(
                dedup, new ViewReader(group, builder.key), builder.requireKey, DeliveryPolicy.DEFAULT_BUSY_WAIT, LOG);
    }

    /** With the default options. {@code group} is the consumer group: no other may use this name. */
    public static GrpcDedup of(String group, Deduplicator dedup, MessageKey key) {
        return builder(group, dedup, key).build();
    }

    public static Builder builder(String group, Deduplicator dedup, MessageKey key) {
        return new Builder(group, dedup, key);
    }

    /** A push consumer's listener. With a ledger, this needs managed transactions. */
    public MessageListener listener(Handler handler) {
        return listenerFor(Job.plain(dedup, handler::handle));
    }

    /** A push consumer's listener, for a deduplicator with a ledger. Each message has its own transaction. */
    public MessageListener listener(TransactionHandler handler) {
        return listenerFor(Job.transactional(dedup, handler::handle));
    }

    /** Puts an existing listener behind the deduplicator. */
    public MessageListener wrap(MessageListener listener) {
        Objects.requireNonNull(listener, "listener is null");
        return listener(message -> {
            ConsumeResult result = listener.consume(message);
            if (result != ConsumeResult.SUCCESS) {
                throw new Declined(result);
            }
        });
    }

    private MessageListener listenerFor(Job<MessageView> job) {
        return message -> {
            Delivery<MessageView> delivery =
                    policy.handle(List.of(message), job).get(0);
            while (delivery.isWaiting() && pause(message)) {
                policy.retry(delivery, job);
            }
            // The client acknowledges or retries on this thread, and must not be cut short.
            Thread.interrupted();
            return delivery.isSettled() ? ConsumeResult.SUCCESS : ConsumeResult.FAILURE;
        };
    }

    /**
     * Receives once, handles the messages, and acknowledges those that are settled. They stay invisible for as long as
     * that takes. A failed one is logged, and comes back within {@code invisibleTime}. With a ledger, this needs managed
     * transactions.
     *
     * <p>FIFO messages are received one at a time, because the broker counts a retry for each message behind a failed
     * one, and would dead-letter them with it. So is the first message, which shows the kind.
     *
     * @return how many messages were settled
     * @throws ClientException if the consumer could not receive
     */
    public int receive(SimpleConsumer consumer, int maxMessages, Duration invisibleTime, Handler handler)
            throws ClientException {
        return receiveFor(consumer, maxMessages, invisibleTime, Job.plain(dedup, handler::handle));
    }

    /** As {@link #receive(SimpleConsumer, int, Duration, Handler)}, for a deduplicator with a ledger. */
    public int receive(SimpleConsumer consumer, int maxMessages, Duration invisibleTime, TransactionHandler handler)
            throws ClientException {
        return receiveFor(consumer, maxMessages, invisibleTime, Job.transactional(dedup, handler::handle));
    }

    private int receiveFor(SimpleConsumer consumer, int maxMessages, Duration invisibleTime, Job<MessageView> job)
            throws ClientException {
        Arguments.atLeast("maxMessages", maxMessages, 1);
        Arguments.require(
                consumer.getConsumerGroup().equals(group), "the consumer's group", consumer.getConsumerGroup(), group);
        if (closed || policy.isClosed()) {
            throw new IllegalStateException("This GrpcDedup or its deduplicator is closed");
        }
        List<MessageView> open = consumer.receive(receivedAny && !receivedFifo ? maxMessages : 1, invisibleTime);
        if (open.isEmpty()) {
            return 0;
        }
        boolean fifo =
                open.stream().anyMatch(message -> message.getMessageGroup().isPresent());
        if (fifo) {
            receivedFifo = true;
        }
        receivedAny = true;
        List<MessageView> settled = new ArrayList<>();
        try (InvisibleMessages invisible = new InvisibleMessages(consumer, policy, open, invisibleTime, renewals)) {
            do {
                int before = settled.size();
                open = fifo ? handleInOrder(open, job, settled) : handle(open, job, settled, invisible);
                settled.subList(before, settled.size()).forEach(invisible::acknowledge);
            } while (!open.isEmpty() && pause(open.get(0)));
        }
        return settled.size();
    }

    /** Adds to {@code settled}, and returns the messages that wait. */
    private List<MessageView> handle(
            List<MessageView> messages, Job<MessageView> job, List<MessageView> settled, InvisibleMessages invisible) {
        List<MessageView> waiting = new ArrayList<>();
        for (Delivery<MessageView> delivery : policy.handle(messages, job)) {
            if (delivery.failure() != null) {
                invisible.letGo(delivery.message);
            } else {
                (delivery.isSettled() ? settled : waiting).add(delivery.message);
            }
        }
        return waiting;
    }

    private List<MessageView> handleInOrder(
            List<MessageView> messages, Job<MessageView> job, List<MessageView> settled) {
        List<Delivery<MessageView>> rest = policy.handleInOrder(messages, job);
        int count = messages.size() - rest.size();
        settled.addAll(messages.subList(0, count));
        return !rest.isEmpty() && rest.get(0).isWaiting() ? messages.subList(count, messages.size()) : List.of();
    }

    /** Returns whether the message can go on waiting. */
    private boolean pause(MessageView message) {
        LockSupport.parkNanos(PAUSE_NANOS);
        if (closed || policy.isClosed() || Thread.currentThread().isInterrupted()) {
            policy.log(Level.ERROR, message, "cannot wait any longer, and uses up a retry", null);
            return false;
        }
        return true;
    }

    public DeliveryStats stats() {
        return policy.stats();
    }

    /**
     * Ends the waits of messages, which then count as failed. Call it just before you close a push consumer, because that
     * waits for its threads. The deduplicator stays open.
     */
    @Override
    public void close() {
        closed = true;
    }

    /** The options of a group's listeners. */
    public static final class Builder {
        private static final String GROUP = "[%|\\w-]{1,255}";

        private final String group;
        private final Deduplicator dedup;
        private final MessageKey key;
        private boolean requireKey;

        private Builder(String group, Deduplicator dedup, MessageKey key) {
            Arguments.require(group.matches(GROUP), "group", '"' + group + '"', "the name of a consumer group");
            this.group = group;
            this.dedup = Objects.requireNonNull(dedup, "dedup is null");
            this.key = Objects.requireNonNull(key, "key is null");
        }

        /** Fails a message that has no key. By default it is handled without deduplication. */
        public Builder requireKey() {
            requireKey = true;
            return this;
        }

        public GrpcDedup build() {
            return new GrpcDedup(this);
        }
    }
}
