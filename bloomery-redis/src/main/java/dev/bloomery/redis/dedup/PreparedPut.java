package dev.bloomery.redis.dedup;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a claim saw of its key's shard. With it, the put at the release is computed here, where it costs a tenth of what
 * it does in Lua. The script applies the writes only if the shard's header has not changed. Every put changes the count
 * in that header, so the lines have not changed either.
 */
final class PreparedPut {
    private static final int BIRTH_END = 61;

    private final long hash;
    private final byte[] bytes;
    private final ByteBuffer header;
    private final List<Object> lines;
    private final int stages;
    private final int newest;

    /** The put that precedes this one in its call and its shard. */
    private @Nullable PreparedPut earlier;

    private int keys;

    /** Takes the strings that {@code claim.lua} returned for the key. With lines, all stages have this process's size. */
    PreparedPut(long hash, List<Object> strings) {
        this.hash = hash;
        bytes = (byte[]) strings.get(0);
        header = littleEndian(bytes);
        lines = strings.subList(1, strings.size());
        stages = header.get(Shards.HEAD_BYTES - 1);
        newest = Shards.stageField(stages - 1);
        keys = header.getInt(newest + Shards.KEYS_FIELD);
    }

    /** A key is kept for a window after its stage closes, so work that ends later needs a later stage. */
    boolean isOpenAt(long redisMillis) {
        return redisMillis < header.getDouble(newest);
    }

    /** Builds on the writes of the shard's last put in this call, if there is one. Returns false if it cannot. */
    boolean follow(@Nullable PreparedPut last) {
        if (last == null || lines.isEmpty()) {
            return true;
        }
        earlier = last;
        keys = last.keys + 1;
        return Arrays.equals(bytes, last.bytes) && keys < header.getInt(newest + Shards.CAPACITY_FIELD);
    }

    /** Adds the key's arguments of {@code release.lua}, and returns the number of writes among them. */
    int addTo(List<Object> arguments, int stageLines) {
        if (lines.isEmpty()) {
            // The key is in the shard, unless the shard was lost and so has another birth token.
            arguments.add(Arrays.copyOf(bytes, BIRTH_END));
            return 0;
        }
        arguments.add(littleEndian(Arrays.copyOf(bytes, Shards.stageField(stages)))
                .putInt(newest + Shards.KEYS_FIELD, keys)
                .array());
        arguments.add(newest + Shards.KEYS_FIELD);
        arguments.add(littleEndian(new byte[4]).putInt(keys + 1).array());
        for (int n = 0; n < lines.size(); n++) {
            int picked = Shards.line(hash, n, stageLines);
            byte[] line = (byte[]) lines.get(n);
            // Other probes, of this key or an earlier one, may pick this line, and its write must not undo theirs.
            for (PreparedPut put = this; put != null; put = put.earlier) {
                for (int probe = 0; probe < lines.size(); probe++) {
                    if (Shards.line(put.hash, probe, stageLines) == picked) {
                        Shards.setBits(put.hash, probe, line, 0);
                    }
                }
            }
            arguments.add(Shards.BITS_START + Shards.LINE_BYTES * ((stages - 1) * stageLines + picked));
            arguments.add(line);
        }
        return 1 + lines.size();
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
