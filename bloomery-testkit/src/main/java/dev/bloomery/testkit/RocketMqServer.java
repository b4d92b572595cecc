package dev.bloomery.testkit;

import static dev.bloomery.testkit.ServerProcess.HOST;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.apache.rocketmq.client.ClientConfig;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.impl.MQClientAPIImpl;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.topic.TopicValidator;
import org.apache.rocketmq.remoting.protocol.subscription.SubscriptionGroupConfig;

/**
 * A real RocketMQ name server and broker, in one child JVM on this JVM's class path, which must have {@code
 * rocketmq-namesrv} and {@code rocketmq-broker}. Every delay level is one second. Starting takes several seconds, so
 * share one, and give each test its own topics and groups.
 */
public final class RocketMqServer implements AutoCloseable {
    static final String BROKER = "broker";

    private static final long TIMEOUT_MILLIS = 30_000;
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final ServerProcess process = new ServerProcess("rocketmq", "KILL", RedisServer.freePort());
    private final String broker;
    private final DefaultMQProducer producer;

    private RocketMqServer(List<String> moreOptions) throws IOException, MQClientException {
        int port = brokerPort(process.port());
        broker = HOST + ":" + port;
        System.setProperty(
                "rocketmq.client.localOffsetStoreDir",
                process.folder().resolve("offsets").toString());
        List<String> options = new ArrayList<>(moreOptions);
        Collections.addAll(
                options,
                "-Duser.home=" + process.folder(),
                "-Drocketmq.log.level=ERROR",
                "-Drocketmq.namesrv.addr=" + address(),
                "-Drocketmq.namesrv.domain=" + HOST);
        process.start(
                ChildJvm.command(options, RocketMqMain.class, Integer.toString(process.port()), Integer.toString(port)),
                () -> new Socket(InetAddress.getLoopbackAddress(), port).close());
        producer = configure(new DefaultMQProducer("testkit"), address());
        producer.setSendMsgTimeout((int) TIMEOUT_MILLIS);
        producer.start();
    }

    /** Returns once the name server knows the broker. */
    public static RocketMqServer start(String... jvmOptions) throws Exception {
        RocketMqServer server = new RocketMqServer(List.of(jvmOptions));
        eventually(() -> server.admin().getTopicRouteInfoFromNameServer(BROKER, TIMEOUT_MILLIS));
        return server;
    }

    /** The broker also listens two below its port. */
    private static int brokerPort(int nameServerPort) {
        while (true) {
            int port = RedisServer.freePort();
            if (RedisServer.isFree(port - 2) && port != nameServerPort && port - 2 != nameServerPort) {
                return port;
            }
        }
    }

    /** The name server's host and port. */
    public String address() {
        return HOST + ":" + process.port();
    }

    /** Points a client at a name server, keeps it on loopback, and makes it notice changes quickly. */
    public static <C extends ClientConfig> C configure(C client, String address) {
        // A client that has no address asks a built-in outside host for one.
        System.setProperty("rocketmq.namesrv.addr", address);
        System.setProperty("rocketmq.namesrv.domain", HOST);
        System.setProperty("rocketmq.client.rebalance.waitInterval", "1000");
        client.setNamesrvAddr(address);
        client.setClientIP(HOST);
        client.setInstanceName(UUID.randomUUID().toString());
        client.setPollNameServerInterval(500);
        client.setPersistConsumerOffsetInterval(250);
        client.setHeartbeatBrokerInterval(1000);
        return client;
    }

    /** A consumer that is yet to be started, and will read the topic from its first message. */
    public static DefaultMQPushConsumer consumer(String address, String group, String topic) throws MQClientException {
        DefaultMQPushConsumer consumer = configure(new DefaultMQPushConsumer(group), address);
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
        consumer.subscribe(topic, "*");
        return consumer;
    }

    /** A producer that is running, and stops with the server. */
    public DefaultMQProducer producer() {
        return producer;
    }

    /** Returns once clients can find the topic. */
    public void createTopic(String topic, int queues) throws Exception {
        createTopic(new TopicConfig(topic, queues, queues));
    }

    public void createTopic(TopicConfig config) throws Exception {
        String topic = config.getTopicName();
        admin().createTopic(broker, TopicValidator.AUTO_CREATE_TOPIC_KEY_TOPIC, config, TIMEOUT_MILLIS);
        eventually(() -> admin().getTopicRouteInfoFromNameServer(topic, TIMEOUT_MILLIS));
    }

    /** Creates a consumer group with its retry topic and its dead-letter topic. */
    public void createGroup(String group) throws Exception {
        SubscriptionGroupConfig config = new SubscriptionGroupConfig();
        config.setGroupName(group);
        createGroup(config);
    }

    public void createGroup(SubscriptionGroupConfig config) throws Exception {
        String group = config.getGroupName();
        admin().createSubscriptionGroup(broker, config, TIMEOUT_MILLIS);
        createTopic(MixAll.getRetryTopic(group), 1);
        createTopic(MixAll.getDLQTopic(group), 1);
    }

    /** How many messages the topic has ever held. */
    public long messages(String topic) throws Exception {
        return admin().getTopicStatsInfo(broker, topic, TIMEOUT_MILLIS).getOffsetTable().values().stream()
                .mapToLong(queue -> queue.getMaxOffset())
                .sum();
    }

    public long deadLetters(String group) throws Exception {
        return messages(MixAll.getDLQTopic(group));
    }

    /** How many of the topic's messages the group has acknowledged, with none open before them in their queue. */
    public long acknowledged(String group, String topic) throws Exception {
        return admin().getConsumeStats(broker, group, topic, TIMEOUT_MILLIS).getOffsetTable().values().stream()
                .mapToLong(queue -> queue.getConsumerOffset())
                .sum();
    }

    @SuppressWarnings("deprecation") // The only way to administer a broker without rocketmq-tools.
    private MQClientAPIImpl admin() {
        return producer.getDefaultMQProducerImpl().getMqClientFactory().getMQClientAPIImpl();
    }

    private static void eventually(Callable<?> request) throws Exception {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            try {
                request.call();
                return;
            } catch (MQClientException notYet) {
                if (System.nanoTime() - deadline > 0) {
                    throw notYet;
                }
                Thread.sleep(20);
            }
        }
    }

    @Override
    public void close() {
        producer.shutdown();
        process.close();
    }
}
