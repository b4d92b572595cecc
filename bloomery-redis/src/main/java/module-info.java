/** Filters, guards and deduplicators that many processes share through Redis. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"}) // Lettuce names its module in its manifest.
module dev.bloomery.redis {
    requires transitive dev.bloomery.dedup;
    requires transitive dev.bloomery.guard;
    requires transitive lettuce.core;
    requires io.netty.common;
    requires static org.jspecify;

    exports dev.bloomery.redis;
    exports dev.bloomery.redis.dedup;
    exports dev.bloomery.redis.guard;
}
