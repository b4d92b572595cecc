/** Skips the duplicates that RocketMQ 5's gRPC client receives. Start at {@link dev.bloomery.rocketmq.grpc.GrpcDedup}. */
@NullMarked
package dev.bloomery.rocketmq.grpc;

import org.jspecify.annotations.NullMarked;
