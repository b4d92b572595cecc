package dev.bloomery.spring;

import dev.bloomery.rocketmq.NoKey;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Skips the duplicates of a {@code RocketMQListener} class that has {@code @RocketMQMessageListener}, or of a method or
 * class that has {@code @KafkaListener}. Keys are scoped by consumer group and topic. A message is acknowledged only when
 * its work is done, by it or by a copy.
 *
 * <p>With a ledger, the listener runs in the Spring transaction that records its key, so whatever it does in that
 * transaction takes effect exactly once. It must do its work before it returns, and throw to have it retried.
 */
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
public @interface Deduplicate {
    /** A name under {@code bloomery.deduplicators}, or that of a {@link dev.bloomery.dedup.Deduplicator} bean. */
    String deduplicator();

    /**
     * SpEL for what makes two messages copies. <b>Of two different events with one key, the second is lost.</b> It can use
     * {@code #payload}, which the listener gets; with RocketMQ, {@code #message}, the {@code MessageExt}; and with Kafka,
     * {@code #record}, {@code #headers['name']} and {@code #position}.
     *
     * <p>It gives text, bytes, an integer, a UUID or an enum, such as {@code #payload.eventId}; or a list of them, such as
     * {@code {#message.tags, #message.keys}}. If any is null or blank, the message has no key.
     */
    String key();

    NoKey whenNoKey() default NoKey.PROCESS;

    /** How long a copy waits for another that is being handled, before it is handed back. It may be a placeholder. */
    String busyWait() default "1s";

    /** When RocketMQ broadcasts, a placeholder for a name that only this process has, so that it keeps its keys across restarts. */
    String instance() default "";
}
