/** Skips work that was already done, and never work that was not. */
@SuppressWarnings("module") // The modules that are named after "to" are built later.
module dev.bloomery.dedup {
    requires transitive dev.bloomery;
    requires transitive java.sql;
    requires static org.jspecify;

    exports dev.bloomery.dedup;
    exports dev.bloomery.dedup.spi;
    exports dev.bloomery.dedup.internal.delivery to
            dev.bloomery.kafka,
            dev.bloomery.rocketmq,
            dev.bloomery.rocketmq.grpc,
            dev.bloomery.spring;
}
