package dev.bloomery.contract;

import dev.bloomery.dedup.Deduplicator;
import dev.bloomery.dedup.DeliveryStats;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One test's topic and consumer group on a real broker. Closing it stops its consumers. */
public interface Subscription extends AutoCloseable {
    interface Handler {
        void handle(String body) throws Exception;
    }

    /** The scope of its keys. */
    String scope();

    void send(@Nullable String key, String body) throws Exception;

    /** Starts a consumer that takes several messages at once, where its client can. */
    Supplier<DeliveryStats> consume(Deduplicator dedup, boolean requireKey, Handler handler) throws Exception;

    long deadLetters() throws Exception;

    /** Whether the group has passed every message that was sent. */
    boolean isDrained() throws Exception;

    @Override
    void close();
}
