package dev.bloomery.rocketmq.grpc;

import java.sql.Connection;
import org.apache.rocketmq.client.apis.message.MessageView;

/** A {@link Handler} whose statements commit together with the message's row in the ledger. */
@FunctionalInterface
public interface TransactionHandler {
    /** It must not commit, roll back or close the connection; to roll back, it throws. */
    void handle(MessageView message, Connection connection) throws Exception;
}
