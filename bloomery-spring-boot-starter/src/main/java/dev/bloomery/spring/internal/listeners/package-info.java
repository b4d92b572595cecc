/** Puts a deduplicator in front of the listeners of {@code rocketmq-spring-boot-starter} and {@code spring-kafka}. */
@NullMarked
package dev.bloomery.spring.internal.listeners;

import org.jspecify.annotations.NullMarked;
