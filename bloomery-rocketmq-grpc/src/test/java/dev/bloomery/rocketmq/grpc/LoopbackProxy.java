package dev.bloomery.rocketmq.grpc;

import io.grpc.BindableService;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.rocketmq.broker.BrokerController;
import org.apache.rocketmq.proxy.config.Configuration;
import org.apache.rocketmq.proxy.config.ConfigurationManager;
import org.apache.rocketmq.proxy.grpc.interceptor.ContextInterceptor;
import org.apache.rocketmq.proxy.grpc.interceptor.GlobalExceptionInterceptor;
import org.apache.rocketmq.proxy.grpc.interceptor.HeaderInterceptor;
import org.apache.rocketmq.proxy.grpc.v2.GrpcMessagingApplication;
import org.apache.rocketmq.proxy.processor.DefaultMessagingProcessor;

/** RocketMQ's proxy, in the test broker's process. Its own main class would listen on every interface. */
public final class LoopbackProxy {
    static final String PORT = "bloomery.proxy.port";

    private LoopbackProxy() {}

    public static void start(BrokerController broker) throws Exception {
        int port = Integer.getInteger(PORT);
        Path settings = Files.writeString(Path.of(System.getProperty("user.home"), "proxy.json"), """
                {"proxyMode": "local", "localServeAddr": "127.0.0.1", "grpcServerPort": %d, "namesrvAddr": "%s",
                 "minInvisibleTimeMillsForRecv": 1000, "grpcClientConsumerMinLongPollingTimeoutMillis": 200,
                 "grpcClientConsumerMaxLongPollingTimeoutMillis": 1000}
                """.formatted(
                        port, broker.getBrokerConfig().getNamesrvAddr()));
        System.setProperty(Configuration.CONFIG_PATH_PROPERTY, settings.toString());
        ConfigurationManager.initEnv();
        ConfigurationManager.initConfig();
        DefaultMessagingProcessor processor = DefaultMessagingProcessor.createForLocalMode(broker);
        processor.start();
        GrpcMessagingApplication application = GrpcMessagingApplication.create(processor);
        application.start();
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
                // The compiler sees the superclass that the client has under the same name.
                .addService((BindableService) (Object) application)
                .intercept(new GlobalExceptionInterceptor())
                .intercept(new ContextInterceptor())
                .intercept(new HeaderInterceptor())
                .build()
                .start();
    }
}
