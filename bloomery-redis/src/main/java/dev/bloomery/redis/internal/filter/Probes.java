package dev.bloomery.redis.internal.filter;

import dev.bloomery.internal.layout.Grid;
import dev.bloomery.internal.layout.Layout;
import dev.bloomery.redis.internal.link.Link;
import dev.bloomery.redis.internal.link.Script;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Reads and sets the bits of some hashes in one generation, in one round trip.
 *
 * <p>A script's cost is its number of commands, so it moves <i>spans</i> and not bits: four bytes in the classic
 * layout, and a whole line in the others. Hashes are sorted by chunk and cut into calls that are all sent at once.
 */
final class Probes {
    private static final Script READ = Script.onPrimary(Probes.class, "stamp.lua", "read.lua");
    private static final Script WRITE = Script.onPrimary(Probes.class, "stamp.lua", "write.lua");

    /** Keeps a call to about a millisecond of Redis's time. A reply numbers the spans with one byte each. */
    private static final int CALL_SPANS = 256;

    /** What a write found: whether a chunk was lost, the highest epoch among the others, and the hashes with a new bit. */
    record Written(boolean lost, long epoch, BitSet changed) {
        static final Written NOTHING = new Written(false, 0, new BitSet());

        Written and(Written other) {
            return new Written(lost || other.lost, Math.max(epoch, other.epoch), union(changed, other.changed));
        }

        static BitSet union(BitSet first, BitSet second) {
            BitSet both = (BitSet) first.clone();
            both.or(second);
            return both;
        }
    }

    private final Link link;
    private final KeyNames names;
    private final Generation generation;
    private final Layout layout;
    private final long[] hashes;
    private final int spanBytes;
    private final int spanProbes;
    private final int keySpans;

    /** For each hash, its chunk in the high half and its index in the low half; sorted. */
    private final long[] order;

    Probes(Link link, KeyNames names, Generation generation, long[] hashes) {
        this.link = link;
        this.names = names;
        this.generation = generation;
        this.layout = generation.layout();
        this.hashes = hashes;
        this.spanProbes = layout.probesPerLine();
        this.spanBytes = spanProbes > 1 ? Grid.LINE_BITS / Byte.SIZE : Integer.BYTES;
        this.keySpans = layout.probes() / spanProbes;
        this.order = new long[hashes.length];
        Arrays.setAll(order, i -> (long) layout.section(hashes[i]) << 32 | i);
        Arrays.sort(order);
    }

    /** For each hash, whether all its bits are set; or nothing if a chunk is lost. */
    CompletableFuture<Optional<boolean[]>> read() {
        boolean[] found = new boolean[hashes.length];
        CompletableFuture<Boolean> whole = CompletableFuture.completedFuture(true);
        for (int from = 0, to; from < order.length; from = to) {
            to = endOfCall(from);
            whole = whole.thenCombine(read(from, to, found), Boolean::logicalAnd);
        }
        return whole.thenApply(all -> all ? Optional.of(found) : Optional.empty());
    }

    private CompletableFuture<Boolean> read(int from, int to, boolean[] found) {
        return send(READ, from, to).thenApply(reply -> {
            if (reply.isEmpty()) {
                return false;
            }
            byte[] spans = (byte[]) reply.get(0);
            for (int at = from; at < to; at++) {
                boolean all = true;
                for (int probe = 0; all && probe < layout.probes(); probe++) {
                    int bit = bitInCall(from, at, probe);
                    all = (spans[bit >>> 3] >>> (bit & 7) & 1) != 0;
                }
                found[(int) order[at]] = all;
            }
            return true;
        });
    }

    CompletableFuture<Written> write() {
        CompletableFuture<Written> all = CompletableFuture.completedFuture(Written.NOTHING);
        for (int from = 0, to; from < order.length; from = to) {
            to = endOfCall(from);
            all = all.thenCombine(write(from, to), Written::and);
        }
        return all;
    }

    private CompletableFuture<Written> write(int from, int to) {
        byte[] masks = new byte[(to - from) * keySpans * spanBytes];
        for (int at = from; at < to; at++) {
            for (int probe = 0; probe < layout.probes(); probe++) {
                int bit = bitInCall(from, at, probe);
                masks[bit >>> 3] |= (byte) (1 << (bit & 7));
            }
        }
        return send(WRITE, from, to, masks, spanBytes).thenApply(reply -> {
            BitSet changed = new BitSet();
            for (byte span : (byte[]) reply.get(2)) {
                changed.set((int) order[from + Byte.toUnsignedInt(span) / keySpans]);
            }
            return new Written((Long) reply.get(0) > 0, (Long) reply.get(1), changed);
        });
    }

    /** A call never splits a key, so of racing puts only one changes it. On a cluster it has a single chunk. */
    private int endOfCall(int from) {
        int limit = Math.min(order.length, from + CALL_SPANS / keySpans);
        return link.needsOneSlot() ? endOfChunk(from, limit) : limit;
    }

    private int endOfChunk(int from, int limit) {
        int to = from + 1;
        while (to < limit && chunk(to) == chunk(from)) {
            to++;
        }
        return to;
    }

    private CompletableFuture<List<Object>> send(Script script, int from, int to, Object... extra) {
        List<String> chunks = new ArrayList<>();
        List<Object> arguments = new ArrayList<>(List.of(generation.stampStart(), generation.stampEnd()));
        arguments.addAll(List.of(extra));
        for (int start = from, end; start < to; start = end) {
            end = endOfChunk(start, to);
            chunks.add(names.chunk(generation.id(), chunk(start)));
            arguments.add((end - start) * keySpans);
            long chunkStart = (long) chunk(start) * generation.stampStart();
            for (int at = start; at < end; at++) {
                for (int probe = 0; probe < layout.probes(); probe += spanProbes) {
                    int offset = (int) (position(at, probe) / Byte.SIZE - chunkStart) & -spanBytes;
                    arguments.add(offset);
                    arguments.add(offset + spanBytes - 1);
                }
            }
        }
        return link.eval(script, chunks, arguments);
    }

    /** Where a probe's bit lies among the joined spans of the call that starts at {@code from}. */
    private int bitInCall(int from, int at, int probe) {
        int spanBits = spanBytes * Byte.SIZE;
        int span = (at - from) * keySpans + probe / spanProbes;
        return span * spanBits + ((int) position(at, probe) & (spanBits - 1));
    }

    private long position(int at, int probe) {
        return layout.position(hashes[(int) order[at]], probe);
    }

    private int chunk(int at) {
        return (int) (order[at] >>> 32);
    }
}
