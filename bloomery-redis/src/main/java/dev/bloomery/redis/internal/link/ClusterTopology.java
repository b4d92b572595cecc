package dev.bloomery.redis.internal.link;

import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.StatefulRedisClusterConnectionImpl;
import io.lettuce.core.cluster.models.partitions.ClusterPartitionParser;
import io.lettuce.core.cluster.models.partitions.Partitions;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/**
 * Which master has which slot. Lettuce's own refresh waits for every node, so it learns of a failover only when the
 * silent master has timed out, and then from replies that are old. This asks the nodes that answer, and keeps the newest
 * map in Bloomery's connections. An application's client and its connections are left alone. Thread-safe.
 */
final class ClusterTopology {
    private static final int NODES_ASKED = 3;

    private volatile Partitions newest = new Partitions();

    /** Makes the channel route by the newest map, and returns the id of the key's master. It is empty if there is none. */
    @SuppressWarnings("ReferenceEquality") // Another object means that Lettuce has put in a map of its own.
    String route(Connection.Channel channel, byte[] key) {
        StatefulRedisClusterConnectionImpl<?, ?> connection = cluster(channel);
        Partitions inUse = connection.getPartitions();
        if (inUse != newest) {
            if (!(inUse instanceof Accepted)) {
                offer(inUse);
            }
            connection.setPartitions(newest);
        }
        RedisClusterNode master = newest.getPartitionBySlot(SlotHash.getSlot(key));
        return master == null ? "" : master.getNodeId();
    }

    /** If a master is silent, asks some other nodes whether it was replaced. It does not wait for their replies. */
    @SuppressWarnings("FutureReturnValueIgnored") // A node that fails to answer is made up for by the next refresh.
    void refresh(Connection.Channel channel, Predicate<String> isSilent) {
        List<RedisClusterNode> nodes = new ArrayList<>(newest);
        if (nodes.stream().noneMatch(node -> !node.hasNoSlots() && isSilent.test(node.getNodeId()))) {
            return;
        }
        Collections.shuffle(nodes);
        nodes.stream()
                .filter(node -> node.getUri() != null && !isSilent.test(node.getNodeId()))
                .limit(NODES_ASKED)
                .forEach(node -> cluster(channel)
                        .getConnectionAsync(
                                node.getUri().getHost(), node.getUri().getPort())
                        .thenCompose(connection -> connection.async().clusterNodes())
                        .thenAccept(reply -> offer(ClusterPartitionParser.parse(reply))));
    }

    /** A promoted replica takes a higher epoch, so a map that has a lower one for any master is from before. */
    private synchronized void offer(Partitions map) {
        boolean outdated = newest.stream().filter(node -> !node.hasNoSlots()).anyMatch(master -> {
            RedisClusterNode same = map.getPartitionByNodeId(master.getNodeId());
            return same != null && same.getConfigEpoch() < master.getConfigEpoch();
        });
        if (!outdated) {
            Partitions accepted = new Accepted();
            accepted.reload(map.stream().filter(node -> node.getUri() != null).toList());
            newest = accepted;
        }
    }

    private static StatefulRedisClusterConnectionImpl<?, ?> cluster(Connection.Channel channel) {
        return (StatefulRedisClusterConnectionImpl<?, ?>) channel.state();
    }

    /** Marks a map as one that has been offered already. */
    private static final class Accepted extends Partitions {}
}
