package dev.bloomery.rocketmq;

import dev.bloomery.dedup.internal.delivery.KeyText;
import org.apache.rocketmq.common.message.MessageExt;
import org.jspecify.annotations.Nullable;

/**
 * Says which messages are copies of each other: those of one topic with equal keys. There is no default, because <b>two
 * different events with one key lose the second</b>. An id that the producer gives each event is the safest.
 */
@FunctionalInterface
public interface MessageKey {
    /** Returns null or a blank string if the message has {@linkplain NoKey no key}. A failure fails the message. */
    @Nullable
    String of(MessageExt message) throws Exception;

    /** The whole of {@code KEYS}. Wrong if "created" and "paid" both carry just the order's number. */
    static MessageKey keys() {
        return MessageExt::getKeys;
    }

    /** The tag, {@code ||}, and {@code KEYS}; no key without {@code KEYS}. Wrong if an order can be "changed" twice. */
    static MessageKey tagAndKeys() {
        return message -> {
            String keys = message.getKeys();
            // No subscription can name a tag with || in it. The escapes make even such a tag unambiguous.
            String tag = KeyText.escape(KeyText.of(message.getTags()));
            return keys == null || keys.isBlank() ? null : tag + "||" + keys;
        };
    }

    /** A property that the producer set. */
    static MessageKey property(String name) {
        if (name.isBlank()) {
            throw new IllegalArgumentException("the property's name is blank");
        }
        return message -> message.getProperty(name);
    }

    /**
     * The message id. It catches redeliveries and the client's own resends, but not a message that the producer built
     * again. Wrong if the producer reuses one {@code Message} object for different events, since that keeps its id.
     */
    static MessageKey messageId() {
        return MessageExt::getMsgId;
    }
}
