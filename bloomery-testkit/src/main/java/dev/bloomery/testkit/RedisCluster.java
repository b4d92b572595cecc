package dev.bloomery.testkit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A Redis Cluster of three masters. */
public final class RedisCluster implements AutoCloseable {
    private static final int MASTERS = 3;
    private static final int SLOTS = 16_384;

    private final List<RedisServer> masters = new ArrayList<>();
    private final List<RedisServer> replicas = new ArrayList<>();
    private final RedisServer[] owners = new RedisServer[SLOTS];

    /** Returns once every master knows where all slots are. */
    public RedisCluster() throws IOException {
        for (int i = 0; i < MASTERS; i++) {
            RedisServer master = RedisServer.start(
                    "cluster-enabled yes", "cluster-announce-ip " + ServerProcess.HOST, "cluster-node-timeout 60000");
            Stream<String> slots = IntStream.range(i * SLOTS / MASTERS, (i + 1) * SLOTS / MASTERS)
                    .mapToObj(slot -> {
                        owners[slot] = master;
                        return Integer.toString(slot);
                    });
            master.call(Stream.concat(Stream.of("CLUSTER", "ADDSLOTS"), slots).toArray(String[]::new));
            master.call("CLUSTER", "SET-CONFIG-EPOCH", Integer.toString(i + 1));
            for (RedisServer other : masters) {
                master.call("CLUSTER", "MEET", ServerProcess.HOST, Integer.toString(other.port()));
            }
            masters.add(master);
        }
        awaitReady();
    }

    /** Gives a master a replica that has caught up, and makes the cluster replace a master after two seconds of silence. */
    public RedisServer addReplica(RedisServer master) throws IOException {
        RedisServer replica = RedisServer.start("cluster-enabled yes", "cluster-announce-ip " + ServerProcess.HOST);
        replicas.add(replica);
        String masterId = master.call("CLUSTER", "MYID");
        for (RedisServer known : masters) {
            known.call("CONFIG", "SET", "cluster-node-timeout", "2000");
            replica.call("CLUSTER", "MEET", ServerProcess.HOST, Integer.toString(known.port()));
        }
        replica.call("CONFIG", "SET", "cluster-node-timeout", "2000");
        replica.await("cluster_state:ok", "CLUSTER", "INFO");
        replica.call("CLUSTER", "REPLICATE", masterId);
        replica.await("master_link_status:up", "INFO", "replication");
        masters.forEach(known -> known.await("slave " + masterId, "CLUSTER", "NODES"));
        return replica;
    }

    public void awaitReady() {
        masters.forEach(master -> master.await("cluster_state:ok", "CLUSTER", "INFO"));
    }

    /** The address of one master, from which a client learns the others. */
    public String uri() {
        return masters.get(0).uri();
    }

    public List<RedisServer> masters() {
        return List.copyOf(masters);
    }

    public RedisServer masterOf(String key) {
        return owners[slot(key)];
    }

    /** Moves the slot of a key, with all its keys, to the next master, in the steps of a resharding. */
    public void moveSlotOf(String key) {
        int number = slot(key);
        String slot = Integer.toString(number);
        RedisServer from = owners[number];
        RedisServer to = masters.get((masters.indexOf(from) + 1) % MASTERS);
        String toId = to.call("CLUSTER", "MYID");
        to.call("CLUSTER", "SETSLOT", slot, "IMPORTING", from.call("CLUSTER", "MYID"));
        from.call("CLUSTER", "SETSLOT", slot, "MIGRATING", toId);
        from.call("CLUSTER", "GETKEYSINSLOT", slot, "1000000")
                .lines()
                .forEach(moved ->
                        from.call("MIGRATE", ServerProcess.HOST, Integer.toString(to.port()), moved, "0", "60000"));
        to.call("CLUSTER", "SETSLOT", slot, "NODE", toId);
        masters.forEach(master -> master.call("CLUSTER", "SETSLOT", slot, "NODE", toId));
        owners[number] = to;
    }

    private int slot(String key) {
        return Integer.parseInt(masters.get(0).call("CLUSTER", "KEYSLOT", key));
    }

    @Override
    public void close() {
        replicas.forEach(RedisServer::close);
        masters.forEach(RedisServer::close);
    }
}
