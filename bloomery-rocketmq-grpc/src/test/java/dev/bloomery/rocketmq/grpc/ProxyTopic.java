package dev.bloomery.rocketmq.grpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.contract.Await;
import dev.bloomery.contract.Subscription;
import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.DeliveryStats;
import dev.bloomery.testkit.ChildJvm;
import dev.bloomery.testkit.RocketMqServer;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.rocketmq.client.apis.ClientException;
import org.apache.rocketmq.client.apis.consumer.SimpleConsumer;
import org.apache.rocketmq.client.consumer.DefaultMQPullConsumer;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageConst;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.subscription.CustomizedRetryPolicy;
import org.apache.rocketmq.remoting.protocol.subscription.SubscriptionGroupConfig;

/** One test's topic and group, behind the proxy that all tests share. */
final class ProxyTopic implements Subscription {
    private static RocketMqServer shared;
    private static int port;

    final RocketMqServer server = server();
    final Clients clients = new Clients(address(), "group-" + UUID.randomUUID(), "topic-" + UUID.randomUUID());

    private final Deque<Closeable> closers = new ArrayDeque<>();
    private final boolean push;
    private final boolean fifo;

    ProxyTopic(boolean push, boolean fifo, int queues, int retries) throws Exception {
        this.push = push;
        this.fifo = fifo;
        TopicConfig topic = new TopicConfig(clients.topic(), queues, queues);
        topic.getAttributes().put("+message.type", fifo ? "FIFO" : "NORMAL");
        server.createTopic(topic);
        SubscriptionGroupConfig group = new SubscriptionGroupConfig();
        group.setGroupName(clients.group());
        group.setConsumeMessageOrderly(fifo);
        group.setRetryMaxTimes(retries);
        CustomizedRetryPolicy soon = new CustomizedRetryPolicy();
        soon.setNext(new long[] {1000, 1000, 1000});
        group.getGroupRetryPolicy().setCustomizedRetryPolicy(soon);
        server.createGroup(group);
    }

    private static synchronized RocketMqServer server() throws Exception {
        if (shared == null) {
            try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                port = free.getLocalPort();
            }
            RocketMqServer started = RocketMqServer.start(
                    "-cp",
                    ChildJvm.classPath(entry -> !entry.contains("rocketmq-client-java")),
                    "-Dbloomery.rocketmq.extension=" + LoopbackProxy.class.getName(),
                    "-D" + LoopbackProxy.PORT + "=" + port);
            Await.until(ProxyTopic::isListening);
            shared = started;
        }
        return shared;
    }

    private static boolean isListening() {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }

    static synchronized String address() {
        return "127.0.0.1:" + port;
    }

    @Override
    public String scope() {
        return clients.group() + "/" + clients.topic();
    }

    @Override
    public void send(String key, String body) throws Exception {
        Message message = new Message(clients.topic(), "", key, body.getBytes(UTF_8));
        if (fifo) {
            MessageAccessor.putProperty(message, MessageConst.PROPERTY_SHARDING_KEY, "one");
        }
        server.producer().send(message);
    }

    @Override
    public Supplier<DeliveryStats> consume(Deduplicator dedup, boolean requireKey, Handler handler)
            throws ClientException {
        GrpcDedup.Builder builder = GrpcDedup.builder(clients.group(), dedup, MessageKey.keys());
        GrpcDedup rocket = (requireKey ? builder.requireKey() : builder).build();
        if (push) {
            closers.push(clients.push(rocket.listener(message -> handler.handle(Clients.body(message)))));
            closers.push(rocket::close);
            return rocket::stats;
        }
        SimpleConsumer consumer = clients.simple();
        AtomicBoolean running = new AtomicBoolean(true);
        CompletableFuture<Void> loop = CompletableFuture.runAsync(
                () -> {
                    while (running.get()) {
                        try {
                            rocket.receive(
                                    consumer, 8, Clients.INVISIBLE, message -> handler.handle(Clients.body(message)));
                        } catch (ClientException e) {
                            throw new IllegalStateException(e);
                        }
                    }
                },
                task -> new Thread(task).start());
        closers.push(consumer);
        closers.push(() -> {
            running.set(false);
            loop.join();
        });
        return rocket::stats;
    }

    /** The proxy may dead-letter one message twice, so this counts distinct bodies. */
    @Override
    @SuppressWarnings("deprecation") // The simplest way to read a queue.
    public long deadLetters() throws Exception {
        if (server.deadLetters(clients.group()) == 0) {
            return 0;
        }
        DefaultMQPullConsumer reader = RocketMqServer.configure(new DefaultMQPullConsumer("reader"), server.address());
        reader.start();
        try {
            MessageQueue queue = reader.fetchSubscribeMessageQueues(MixAll.getDLQTopic(clients.group()))
                    .iterator()
                    .next();
            List<MessageExt> found = reader.pull(queue, "*", 0, 32, 30_000).getMsgFoundList();
            return found == null
                    ? 0
                    : found.stream()
                            .map(message -> new String(message.getBody(), UTF_8))
                            .distinct()
                            .count();
        } finally {
            reader.shutdown();
        }
    }

    @Override
    public boolean isDrained() throws Exception {
        return server.acknowledged(clients.group(), clients.topic()) >= server.messages(clients.topic());
    }

    @Override
    public void close() {
        try {
            for (Closeable closer : closers) {
                closer.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
