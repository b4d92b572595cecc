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

    private static final int SLICES = 4;
    private static final int MAX_STAGES = 16;
    private static final int LEAST_CAPACITY = 64;
    private static final int SETTINGS_BYTES = 34;

    /** A script copies a whole shard when it adds or drops a stage, and Redis waits meanwhile. */
    private static final long MAX_STAGE_BYTES = 1 << 20;

    private final String start;
    private final byte[][] names = new byte[COUNT][];
    private final byte[] settings;

    Shards(Terms terms) {
        start = "bloomery-dedup:{" + terms.name() + ":";
        for (int shard = 0; shard < COUNT; shard++) {
            names[shard] = (start + shard + "}").getBytes(UTF_8);
        }
        double share = terms.expectedKeys() / (double) (SLICES * COUNT);
        // Chance gives some shards more than their share, which should not cost them a stage.
        long capacity = Math.max(LEAST_CAPACITY, (long) Math.ceil(share + 3 * Math.sqrt(share)));
        long most = capacity * MAX_STAGES * COUNT;
        Limits.requireAtLeast(terms.fpp(), Limits.lowestRate(most), terms.expectedKeys());
        double rate = (terms.fpp() - Limits.collisionRate((double) most)) / MAX_STAGES;
        if (!(Sizing.smallestWithLines(capacity, rate) instanceof LineLayout layout)
                || layout.bytes() > MAX_STAGE_BYTES) {
            throw new IllegalArgumentException(terms.expectedKeys() + " keys at a rate of " + terms.fpp()
                    + " pass the limit of 1 GiB for a window's keys in Redis; shorten the window, raise the rate, or"
                    + " split the keys over several deduplicators");
        }
        settings = ByteBuffer.allocate(SETTINGS_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(code(terms.mode()))
                .putDouble((double) terms.window().plusNanos(999_999).toMillis())
                .putDouble((double) terms.claimTime().toMillis())
                // The promised share, which does not change with the expected keys.
                .putDouble(terms.fpp() / MAX_STAGES)
                .putInt((int) capacity)
                .putInt(layout.grid().lines())
                .put((byte) layout.linesPerKey())
                .array();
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
            out.putInt((int) (Mixing.remix(hash, 2 * line + 1) >>> 32));
            out.putLong(Mixing.remix(hash, 2 * line + 2) & 0x3F3F3F3F3F3F3F3FL);
        }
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
