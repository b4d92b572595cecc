package dev.bloomery.redis.dedup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.dedup.DedupKey;
import dev.bloomery.dedup.spi.Terms;
import dev.bloomery.internal.layout.Limits;
import dev.bloomery.internal.layout.LineLayout;
import dev.bloomery.internal.layout.Mixing;
import dev.bloomery.internal.layout.Sizing;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Where one deduplicator's keys lie in Redis, and how large a stage is. All of it is part of the stored format. */
final class Shards {
    static final int COUNT = 256;
    static final int PROBE_BYTES = 12 * LineLayout.MAX_LINES_PER_KEY;
    static final int HEAD_BYTES = 70;
    static final int BITS_START = 534;
    static final int LINE_BYTES = 64;

    /** Where a stage's fields lie among its own. The time at which it closes is the first. */
    static final int CAPACITY_FIELD = 16;

    static final int KEYS_FIELD = 20;

    private static final int STAGE_BYTES = 29;
    private static final int SLICES = 4;
    private static final int MAX_STAGES = 16;
    private static final int LEAST_CAPACITY = 64;
    private static final int SETTINGS_BYTES = 34;
    private static final double MEMORY_ALLOWANCE = 1.25;

    /** A script copies a whole shard when it adds or drops a stage, and Redis waits meanwhile. */
    private static final long MAX_STAGE_BYTES = 1 << 20;

    /** The size of the stages that this process adds. */
    final int lines;

    final int linesPerKey;

    private final String start;
    private final byte[][] names = new byte[COUNT][];
    private final byte[] settings;

    Shards(Terms terms) {
        start = "bloomery-dedup:{" + terms.name() + ":";
        for (int shard = 0; shard < COUNT; shard++) {
            names[shard] = (start + shard + "}").getBytes(UTF_8);
        }
        // The share of the rate that a stage promises. It does not change with the expected keys.
        double stageRate = terms.fpp() / MAX_STAGES;
        double share = terms.expectedKeys() / (double) (SLICES * COUNT);
        // Chance gives some shards more than their share, which should not cost them a stage.
        long capacity = Math.max(LEAST_CAPACITY, (long) Math.ceil(share + 3 * Math.sqrt(share)));
        long most = capacity * MAX_STAGES * COUNT;
        Limits.requireAtLeast(terms.fpp(), Limits.lowestRate(most), terms.expectedKeys());
        double rate = (terms.fpp() - Limits.collisionRate((double) most)) / MAX_STAGES;
        if (!(Sizing.smallestWithLines(capacity, rate) instanceof LineLayout smallest)
                || smallest.bytes() > MAX_STAGE_BYTES) {
            throw new IllegalArgumentException(terms.expectedKeys() + " keys at a rate of " + terms.fpp()
                    + " pass the limit of 1 GiB for a window's keys in Redis; shorten the window, raise the rate, or"
                    + " split the keys over several deduplicators");
        }
        LineLayout layout = capacity == LEAST_CAPACITY ? smallest : withFewerLines(smallest, capacity, rate);
        lines = layout.grid().lines();
        linesPerKey = layout.linesPerKey();
        settings = ByteBuffer.allocate(SETTINGS_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(code(terms.mode()))
                .putDouble((double) terms.window().plusNanos(999_999).toMillis())
                .putDouble((double) terms.claimTime().toMillis())
                .putDouble(stageRate)
                .putInt((int) capacity)
                .putInt(lines)
                .put((byte) linesPerKey)
                .array();
    }

    /** Each line of a key costs Redis several microseconds, so a stage may be somewhat larger if that saves lines. */
    private static LineLayout withFewerLines(LineLayout smallest, long capacity, double rate) {
        for (int lines = 1; lines < smallest.linesPerKey(); lines++) {
            if (Sizing.withLines(capacity, rate, lines) instanceof LineLayout layout
                    && layout.bytes() <= Math.min(MAX_STAGE_BYTES, MEMORY_ALLOWANCE * smallest.bytes())) {
                return layout;
            }
        }
        return smallest;
    }

    private static byte code(Terms.Mode mode) {
        return switch (mode) {
            case FILTER_ONLY -> 0;
            case LEDGER -> 1;
            case CHECK -> 2;
            case SCOPED_CHECK -> 3;
        };
    }

    static int of(long hash) {
        return (int) (hash >>> 56);
    }

    /** Writes a key's probes, as {@code shard.lua} reads them, to a little-endian buffer. */
    static void probes(long hash, ByteBuffer out) {
        for (int line = 0; line < LineLayout.MAX_LINES_PER_KEY; line++) {
            out.putInt((int) pick(hash, line));
            // Redis counts a byte's bits from the highest.
            out.putLong(bits(hash, line) ^ 0x0707070707070707L);
        }
    }

    /** The 32 bits that pick one of a key's lines. */
    static long pick(long hash, int line) {
        return Mixing.remix(hash, 2 * line + 1) >>> 32;
    }

    /** A byte for each word of that line, with the number of the key's bit in it. */
    static long bits(long hash, int line) {
        return Mixing.remix(hash, 2 * line + 2) & 0x3F3F3F3F3F3F3F3FL;
    }

    /** Which of a stage's lines that is. */
    static int line(long hash, int line, int lines) {
        return (int) ((pick(hash, line) * lines) >>> 32);
    }

    /** Sets the bits of one of a key's lines in the 64 bytes from {@code start} on. */
    static void setBits(long hash, int line, byte[] bytes, int start) {
        long bits = bits(hash, line);
        for (int word = 0; word < 8; word++) {
            int bit = (int) (bits >>> (8 * word)) & 63;
            bytes[start + 8 * word + bit / 8] |= (byte) (1 << (bit % 8));
        }
    }

    /** Where a stage's fields start in the header. The oldest stage is 0. */
    static int stageField(int stage) {
        return HEAD_BYTES + stage * STAGE_BYTES;
    }

    byte[] settings() {
        return settings;
    }

    byte[] name(int shard) {
        return names[shard];
    }

    /** Redis goes by the first braces of a name, so any in the key mean nothing. */
    String claim(DedupKey key, long hash) {
        return start + of(hash) + "}:claim:" + URLEncoder.encode(key.scope(), UTF_8) + ":" + key.key();
    }

    String warmingLock() {
        return start + "warming}";
    }
}
