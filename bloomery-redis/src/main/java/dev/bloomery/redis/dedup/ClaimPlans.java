package dev.bloomery.redis.dedup;

import static dev.bloomery.redis.dedup.Shards.BITS_START;
import static dev.bloomery.redis.dedup.Shards.LINE_BYTES;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Computes the offsets that {@code claim.lua} needs for a new key, as decimal text. In Lua, finding an offset and
 * formatting it cost more than the command that uses it. Thread-safe.
 *
 * <p>A plan assumes that the shard has as many stages as it had last time, and that all have this process's size. The
 * script checks both, so a stale count costs only time. A plan has, with each offset ended by a zero byte:
 *
 * <ol>
 *   <li>the number of stages (1 byte), the position of the next plan (4), and the offset of the newest stage's count;
 *   <li>for three of the key's bits, the position of its byte in the line (1) and its mask (1);
 *   <li>for each stage, the first and last offset of the key's first line;
 *   <li>for each of the key's lines in the newest stage: those offsets, except for the first line; and with an exact
 *       check, the 64 bytes of its mask.
 * </ol>
 */
final class ClaimPlans {
    private static final int FIXED_BYTES = 16;
    private static final int RANGE_BYTES = 18;

    private final Shards shards;
    private final boolean putFirst;

    /** Threads may see stale values. */
    private final byte[] stages = new byte[Shards.COUNT];

    ClaimPlans(Shards shards, boolean putFirst) {
        this.shards = shards;
        this.putFirst = putFirst;
    }

    void noteStages(long hash, int count) {
        stages[Shards.of(hash)] = (byte) count;
    }

    /** The plans of the hashes at these indexes. */
    byte[] of(long[] hashes, int[] indexes) {
        int[] counts = new int[indexes.length];
        int bytes = 0;
        for (int at = 0; at < indexes.length; at++) {
            counts[at] = stages[Shards.of(hashes[indexes[at]])];
            bytes += FIXED_BYTES + counts[at] * RANGE_BYTES + shards.linesPerKey * (RANGE_BYTES + LINE_BYTES);
        }
        ByteBuffer out = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
        for (int at = 0; at < indexes.length; at++) {
            int next = out.put((byte) counts[at]).position();
            putDecimal(out.putInt(0), Shards.stageField(counts[at] - 1) + Shards.KEYS_FIELD);
            if (counts[at] > 0) {
                putLines(out, hashes[indexes[at]], counts[at]);
            }
            out.putInt(next, out.position() + 1);
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    private void putLines(ByteBuffer out, long hash, int count) {
        for (int word = 0; word < 3; word++) {
            int bit = (int) (Shards.bits(hash, 0) >>> (8 * word)) & 63;
            out.put((byte) (8 * word + bit / 8 + 1)).put((byte) (1 << (bit % 8)));
        }
        for (int stage = 0; stage < count; stage++) {
            putRange(out, hash, stage, 0);
        }
        for (int line = 0; line < shards.linesPerKey; line++) {
            if (line > 0) {
                putRange(out, hash, count - 1, line);
            }
            if (putFirst) {
                byte[] mask = new byte[LINE_BYTES];
                Shards.setBits(hash, line, mask, 0);
                out.put(mask);
            }
        }
    }

    private void putRange(ByteBuffer out, long hash, int stage, int line) {
        int offset = BITS_START + LINE_BYTES * (stage * shards.lines + Shards.line(hash, line, shards.lines));
        putDecimal(out, offset);
        putDecimal(out, offset + LINE_BYTES - 1);
    }

    private static void putDecimal(ByteBuffer out, int number) {
        out.put(Integer.toString(number).getBytes(US_ASCII)).put((byte) 0);
    }
}
