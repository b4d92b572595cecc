/** Membership filters whose "no" is always true, and their files. */
@SuppressWarnings("module") // The modules that are named after "to" are built later.
module dev.bloomery {
    requires com.dynatrace.hash4j;
    requires jdk.management;
    requires static org.jspecify;

    exports dev.bloomery;
    exports dev.bloomery.internal to
            dev.bloomery.changelog,
            dev.bloomery.cli,
            dev.bloomery.dedup,
            dev.bloomery.guard,
            dev.bloomery.kafka,
            dev.bloomery.micrometer,
            dev.bloomery.redis,
            dev.bloomery.rocketmq,
            dev.bloomery.rocketmq.grpc,
            dev.bloomery.spark,
            dev.bloomery.spring;
    exports dev.bloomery.internal.runtime to
            dev.bloomery.changelog,
            dev.bloomery.cli,
            dev.bloomery.dedup,
            dev.bloomery.guard,
            dev.bloomery.kafka,
            dev.bloomery.micrometer,
            dev.bloomery.redis,
            dev.bloomery.rocketmq,
            dev.bloomery.rocketmq.grpc,
            dev.bloomery.spring;
    exports dev.bloomery.internal.format to
            dev.bloomery.cli,
            dev.bloomery.spark;
    exports dev.bloomery.internal.kernel.spi to
            dev.bloomery.jni;
    exports dev.bloomery.internal.key to
            dev.bloomery.cli,
            dev.bloomery.guard,
            dev.bloomery.redis,
            dev.bloomery.spark;
    exports dev.bloomery.internal.kind.bloom to
            dev.bloomery.guard,
            dev.bloomery.redis,
            dev.bloomery.spark;
    exports dev.bloomery.internal.kind.growing to
            dev.bloomery.cli;
    exports dev.bloomery.internal.kind.fuse to
            dev.bloomery.cli;
    exports dev.bloomery.internal.kind.window to
            dev.bloomery.dedup;
    exports dev.bloomery.internal.layout to
            dev.bloomery.cli,
            dev.bloomery.dedup,
            dev.bloomery.jni,
            dev.bloomery.redis,
            dev.bloomery.spark;
    exports dev.bloomery.internal.table to
            dev.bloomery.cli,
            dev.bloomery.dedup,
            dev.bloomery.guard,
            dev.bloomery.redis,
            dev.bloomery.spark;

    uses dev.bloomery.internal.kernel.spi.NativeKernel;
}
