package dev.bloomery.rocketmq.grpc;

import dev.bloomery.dedup.internal.delivery.KeyText;
import dev.bloomery.internal.Arguments;
import org.apache.rocketmq.client.apis.message.MessageView;
import org.jspecify.annotations.Nullable;

/**
 * Says which messages are copies of each other: those of one topic with equal keys. There is no default, because <b>two
 * different events with one key lose the second</b>. An id that the producer gives each event is the safest.
 *
 * <p>The ready-made keys give the same text as those for the remoting client, so a group can change its client.
 */
@FunctionalInterface
public interface MessageKey {
    /** Returns null or a blank string if the message has no key. A failure fails the message. */
    @Nullable
    String of(MessageView message) throws Exception;

    /** All of the message's keys, joined by spaces. Wrong if "created" and "paid" both carry just the order's number. */
    static MessageKey keys() {
        return message -> String.join(" ", message.getKeys());
    }

    /** The tag, {@code ||}, and the keys; no key without those. Wrong if an order can be "changed" twice. */
    static MessageKey tagAndKeys() {
        return message -> {
            String keys = String.join(" ", message.getKeys());
            return keys.isBlank() ? null : KeyText.escape(message.getTag().orElse("")) + "||" + keys;
        };
    }

    /** A property that the producer set. */
    static MessageKey property(String name) {
        Arguments.require(!name.isBlank(), "name", '"' + name + '"', "the name of a property");
        return message -> message.getProperties().get(name);
    }

    /** The message id. It catches redeliveries and the client's own resends, but not a second call of {@code send}. */
    static MessageKey messageId() {
        return message -> message.getMessageId().toString();
    }
}
