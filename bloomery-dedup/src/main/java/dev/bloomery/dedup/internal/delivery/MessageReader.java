package dev.bloomery.dedup.internal.delivery;

import org.jspecify.annotations.Nullable;

/** What the policy needs to know about one broker's messages. */
public interface MessageReader<M> {
    /** Runs the user's code. Null or blank means that the message has no key. */
    @Nullable
    String key(M message) throws Exception;

    String scope(M message);

    /** Names the group and the message in a log line, without its content. */
    String describe(M message);
}
