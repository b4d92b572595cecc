package dev.bloomery.redis.guard;

import dev.bloomery.guard.spi.RelayStore;
import dev.bloomery.redis.internal.link.Futures;
import dev.bloomery.redis.internal.link.LazyConnection;
import dev.bloomery.redis.internal.link.Script;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Relay logs as Redis streams, and leaders and snapshots as strings. Every key expires. */
record RedisRelay(LazyConnection server) implements RelayStore {
    private static final Script SCRIPT = Script.of(RedisRelay.class, "relay.lua");
    private static final Duration LOG_LIFETIME = Duration.ofMinutes(1);
    private static final Duration SNAPSHOT_LIFETIME = Duration.ofMinutes(2);

    @Override
    public boolean elect(String database, String candidate, Duration term) {
        String name = HexFormat.of().formatHex(GuardKeys.digest(database));
        return run(key(name, "leader"), "elect", candidate, term.toMillis())
                .get(0)
                .equals(1L);
    }

    @Override
    public void append(String stream, Numbered entry, int keep) {
        run(key(stream, "relay"), "append", entry.number(), entry.bytes(), keep, LOG_LIFETIME.toMillis());
    }

    @Override
    public List<Numbered> read(String stream, long after) {
        List<Object> reply = run(key(stream, "relay"), "read", after + 1, ENTRIES_A_READ);
        List<Numbered> entries = new ArrayList<>();
        for (int i = 0; i < reply.size(); i += 2) {
            entries.add(new Numbered(Long.parseLong(Script.text(reply.get(i))), (byte[]) reply.get(i + 1)));
        }
        return entries;
    }

    @Override
    public long last(String stream) {
        return Long.parseLong(Script.text(run(key(stream, "relay"), "last").get(0)));
    }

    @Override
    public void putChunk(String snapshot, int index, byte[] bytes) {
        run(chunkKey(snapshot, index), "put", bytes, SNAPSHOT_LIFETIME.toMillis());
    }

    @Override
    public byte @Nullable [] chunk(String snapshot, int index) {
        return (byte[]) run(chunkKey(snapshot, index), "get").get(0);
    }

    @Override
    public void deleteChunks(String snapshot, int count) {
        for (int index = 0; index < count; index++) {
            Futures.join(server.link().unlink(chunkKey(snapshot, index)));
        }
    }

    private static String chunkKey(String snapshot, int index) {
        return key(snapshot + ":" + index, "snapshot");
    }

    /** No guard's name has a colon. */
    private static String key(String id, String kind) {
        return "bloomery-guard:{:" + id + "}:" + kind;
    }

    private List<Object> run(String key, Object... arguments) {
        return Futures.join(server.eval(SCRIPT, List.of(key), List.of(arguments)));
    }
}
