package dev.bloomery.testkit;

import static dev.bloomery.testkit.ServerProcess.HOST;

import java.io.OutputStream;
import org.apache.rocketmq.broker.BrokerController;
import org.apache.rocketmq.common.BrokerConfig;
import org.apache.rocketmq.common.MQVersion;
import org.apache.rocketmq.common.namesrv.NamesrvConfig;
import org.apache.rocketmq.namesrv.NamesrvController;
import org.apache.rocketmq.remoting.netty.NettyClientConfig;
import org.apache.rocketmq.remoting.netty.NettyServerConfig;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.store.config.MessageStoreConfig;
import org.apache.rocketmq.store.ha.DefaultHAService;
import org.jspecify.annotations.Nullable;

/** The process behind {@link RocketMqServer}. It takes the two ports, and keeps its files in {@code user.home}. */
public final class RocketMqMain {
    /** A class whose {@code start(BrokerController)} adds to the broker, as a proxy does. */
    private static final @Nullable String EXTENSION = System.getProperty("bloomery.rocketmq.extension");

    private RocketMqMain() {}

    /** Replaces the replication service, whose port would ignore the bind address. {@code META-INF/service} names it. */
    public static final class NoReplication extends DefaultHAService {
        @Override
        public void start() {}

        @Override
        public void shutdown() {}
    }

    public static void main(String[] ports) {
        try {
            System.setProperty(RemotingCommand.REMOTING_VERSION_KEY, Integer.toString(MQVersion.CURRENT_VERSION));
            NamesrvController names =
                    new NamesrvController(new NamesrvConfig(), listening(ports[0]), new NettyClientConfig());
            require(names.initialize(), "name server");
            names.start();

            BrokerController broker = new BrokerController(
                    broker(HOST + ":" + ports[0]), listening(ports[1]), new NettyClientConfig(), store());
            require(broker.initialize(), "broker");
            require(broker.getMessageStore().getHaService() instanceof NoReplication, "stand-in for replication");
            broker.start();
            if (EXTENSION != null) {
                Class.forName(EXTENSION)
                        .getMethod("start", BrokerController.class)
                        .invoke(null, broker);
            }

            // The input ends when the parent does, however it dies.
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (Throwable failure) {
            failure.printStackTrace(System.out);
        }
        Runtime.getRuntime().halt(1);
    }

    private static NettyServerConfig listening(String port) {
        NettyServerConfig config = new NettyServerConfig();
        config.setBindAddress(HOST);
        config.setListenPort(Integer.parseInt(port));
        return config;
    }

    private static BrokerConfig broker(String nameServer) {
        BrokerConfig config = new BrokerConfig();
        config.setBrokerName(RocketMqServer.BROKER);
        config.setNamesrvAddr(nameServer);
        config.setBrokerIP1(HOST);
        config.setBrokerIP2(HOST);
        config.setAutoCreateTopicEnable(false);
        // A busy machine must not make the broker refuse sends.
        config.setBrokerFastFailureEnable(false);
        return config;
    }

    private static MessageStoreConfig store() {
        MessageStoreConfig config = new MessageStoreConfig();
        config.setMappedFileSizeCommitLog(8 << 20);
        config.setMappedFileSizeConsumeQueue(200_000);
        config.setMaxHashSlotNum(10_000);
        config.setMaxIndexNum(400_000);
        // A proxy's consumers need the timer.
        config.setTimerWheelEnable(EXTENSION != null);
        config.setMappedFileSizeTimerLog(1 << 20);
        config.setMessageDelayLevel("1s ".repeat(18).strip());
        config.setOsPageCacheBusyTimeOutMills(60_000);
        return config;
    }

    private static void require(boolean started, String what) {
        if (!started) {
            throw new IllegalStateException("the " + what + " did not initialise");
        }
    }
}
