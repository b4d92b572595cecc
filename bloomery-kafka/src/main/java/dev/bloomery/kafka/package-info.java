/** Skips the duplicates that a Kafka consumer receives. Start at {@link dev.bloomery.kafka.KafkaDedup}. */
@NullMarked
package dev.bloomery.kafka;

import org.jspecify.annotations.NullMarked;
