package dev.bloomery.spring.internal.advice;

import org.jspecify.annotations.Nullable;

/**
 * The bean whose method is called.
 *
 * @param id the same for a singleton in every process, and different for any two objects in one
 * @param cache null if none of its methods is cached
 */
record Owner(String id, @Nullable SpringCache cache) {}
