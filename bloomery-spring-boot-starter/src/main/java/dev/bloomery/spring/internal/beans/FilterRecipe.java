package dev.bloomery.spring.internal.beans;

import dev.bloomery.BloomFilter;
import dev.bloomery.CountingFilter;
import dev.bloomery.CuckooFilter;
import dev.bloomery.Filter;
import dev.bloomery.FilterBuilder;
import dev.bloomery.FilterKind;
import dev.bloomery.GrowingFilter;
import dev.bloomery.KeyType;
import dev.bloomery.StaticFilter;
import dev.bloomery.WindowFilter;
import dev.bloomery.redis.RedisFilter;
import dev.bloomery.redis.RedisFilterBuilder;
import dev.bloomery.redis.RedisStore;
import dev.bloomery.redis.RedisUnavailableException;
import dev.bloomery.spring.internal.beans.FilterProperties.IfMissing;
import java.util.UUID;
import org.springframework.core.ResolvableType;

/** Makes the filter of one entry. A single process ignores the settings for Redis, so one property moves it there. */
record FilterRecipe(Section section, FilterProperties given, Home home) {
    private static final String SIZE = "Give the number of distinct keys to size the filter for.";

    ResolvableType type() {
        Class<?> filter = switch (given.kind()) {
            case BLOOM -> BloomFilter.class;
            case GROWING -> GrowingFilter.class;
            case COUNTING -> CountingFilter.class;
            case CUCKOO -> CuckooFilter.class;
            case WINDOW -> WindowFilter.class;
            case STATIC -> StaticFilter.class;
        };
        Class<?> key = switch (given.keyType()) {
            case STRING -> String.class;
            case LONG -> Long.class;
            case UUID -> UUID.class;
            case BYTES -> byte[].class;
        };
        if (!home.inProcess()) {
            home.requireLettuce();
        }
        return ResolvableType.forClassWithGenerics(home.inProcess() ? filter : RedisFilter.class, key);
    }

    Filter<?> create() {
        KeyType<?> keys = switch (given.keyType()) {
            case STRING -> KeyType.strings();
            case LONG -> KeyType.longs();
            case UUID -> KeyType.uuids();
            case BYTES -> KeyType.bytes();
        };
        section.refuseIf(
                given.kind() == FilterKind.STATIC,
                "kind",
                given.kind(),
                "A static filter is built from its keys, so declare it as a @Bean, with StaticFilter.readFrom or FilterFile.map.");
        section.refuseIf(
                given.window() != null && given.kind() != FilterKind.WINDOW,
                "window",
                given.window(),
                "Only a filter of the kind window forgets.");
        return home.inProcess() ? inProcess(keys) : inRedis(keys);
    }

    private <T> Filter<T> inProcess(KeyType<T> keys) {
        FilterBuilder<T, ?> builder = switch (given.kind()) {
            case BLOOM -> BloomFilter.builder(keys);
            case GROWING -> GrowingFilter.builder(keys);
            case COUNTING -> CountingFilter.builder(keys);
            case CUCKOO -> CuckooFilter.builder(keys);
            case WINDOW -> WindowFilter.builder(keys);
            case STATIC -> throw new IllegalStateException("a static filter has no empty form");
        };
        if (builder instanceof WindowFilter.Builder<?> windowed) {
            section.set("window", section.require("window", given.window(), "For example: 1h."), windowed::window);
        }
        if (given.kind() != FilterKind.GROWING) {
            section.require("expected-keys", given.expectedKeys(), SIZE);
        }
        section.set("expected-keys", given.expectedKeys(), builder::expectedKeys);
        section.set("fpp", given.fpp(), builder::fpp);
        return section.blaming("expected-keys", given.expectedKeys(), builder::build);
    }

    private <T> Filter<T> inRedis(KeyType<T> keys) {
        section.refuseIf(given.kind() != FilterKind.BLOOM, "kind", given.kind(), "Redis holds only the kind bloom.");
        IfMissing ifMissing = section.require(
                "if-missing",
                given.ifMissing(),
                "Redis cannot tell a lost filter from a new one, so choose: create-empty says no to every earlier key,"
                        + " create-unfilled says no to nothing until it is filled, and fail stops the start-up.");
        if (ifMissing == IfMissing.CREATE_EMPTY) {
            section.require("expected-keys", given.expectedKeys(), SIZE);
        }
        RedisStore store = home.redis(RedisStore.class);
        RedisFilterBuilder<T> builder = section.blaming("", section.name(), () -> store.filter(section.name(), keys));
        section.set("expected-keys", given.expectedKeys(), builder::expectedKeys);
        section.set("fpp", given.fpp(), builder::fpp);
        section.set("lease", given.lease(), builder::lease);
        if (given.localCopy()) {
            builder.localCopy();
        }
        try {
            return section.blaming("", section.name(), () -> switch (ifMissing) {
                case CREATE_EMPTY -> builder.open();
                case CREATE_UNFILLED -> builder.openUnfilled();
                case FAIL -> builder.attach();
            });
        } catch (RedisUnavailableException e) {
            throw section.wrong("if-missing", ifMissing, e);
        }
    }
}
