package dev.bloomery.redis.dedup;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * What a claim saw of its key's shard. With it, the put at the release is computed here, where it costs a tenth of what
 * it does in Lua. The script applies the writes only if the shard's header has not changed. Every put changes the count
 * in that header, so the lines have not changed either.
 */
final class PreparedPut {
    private static final int BIRTH_END = 61;
    private static final int HEAD_BYTES = 70;
    private static final int STAGE_BYTES = 29;
    private static final int BITS_START = 534;
    private static final int RATE = 8;
    private static final int CAPACITY = 16;
    private static final int COUNT = 20;
    private static final int LINES = 24;

    private final byte[] bytes;
    private final ByteBuffer header;
    private final List<Object> lines;
    private final int newest;

    /** Takes the strings that {@code claim.lua} returned for one key. */
    PreparedPut(List<Object> strings) {
        bytes = (byte[]) strings.get(0);
        header = littleEndian(bytes);
        lines = strings.subList(1, strings.size());
        newest = HEAD_BYTES + (header.get(HEAD_BYTES - 1) - 1) * STAGE_BYTES;
    }

    /** A key is kept for a window after its stage closes, so work that ends later needs a later stage. */
    boolean isOpenAt(long redisMillis) {
        return redisMillis < header.getDouble(newest);
    }

    /** Whether the claim put the key, or else the stage can take it. */
    boolean fits(double stageRate) {
        return lines.isEmpty()
                || (header.getInt(newest + COUNT) < header.getInt(newest + CAPACITY)
                        && header.getDouble(newest + RATE) <= stageRate);
    }

    /** Adds the key's arguments of {@code release.lua}, and returns the number of writes among them. */
    int addTo(List<Object> arguments, long hash) {
        if (lines.isEmpty()) {
            // The key is in the shard, unless the shard was lost and so has another birth token.
            arguments.add(Arrays.copyOf(bytes, BIRTH_END));
            return 0;
        }
        arguments.add(Arrays.copyOf(bytes, newest + STAGE_BYTES));
        arguments.add(newest + COUNT);
        arguments.add(ByteBuffer.allocate(4)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(header.getInt(newest + COUNT) + 1)
                .array());
        int start = BITS_START;
        for (int stage = HEAD_BYTES; stage < newest; stage += STAGE_BYTES) {
            start += 64 * header.getInt(stage + LINES);
        }
        long[] picked = new long[lines.size()];
        Arrays.setAll(picked, n -> (Shards.pick(hash, n) * header.getInt(newest + LINES)) >>> 32);
        for (int n = 0; n < picked.length; n++) {
            byte[] line = (byte[]) lines.get(n);
            // Two probes may pick one line, and the later write must not undo the earlier.
            for (int probe = 0; probe <= n; probe++) {
                if (picked[probe] == picked[n]) {
                    set(line, Shards.bits(hash, probe));
                }
            }
            arguments.add(start + 64 * picked[n]);
            arguments.add(line);
        }
        return 1 + picked.length;
    }

    private static void set(byte[] line, long bits) {
        for (int word = 0; word < 8; word++) {
            int bit = (int) (bits >>> (8 * word)) & 63;
            line[8 * word + bit / 8] |= (byte) (1 << (bit % 8));
        }
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
