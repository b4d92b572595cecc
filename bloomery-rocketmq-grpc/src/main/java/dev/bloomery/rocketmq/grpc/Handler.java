package dev.bloomery.rocketmq.grpc;

import org.apache.rocketmq.client.apis.message.MessageView;

/** Does one message's work before it returns. To have the message retried, it throws. */
@FunctionalInterface
public interface Handler {
    void handle(MessageView message) throws Exception;
}
