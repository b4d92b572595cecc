package dev.bloomery.redis.internal.filter;

import dev.bloomery.internal.kind.bloom.BloomTable;
import dev.bloomery.redis.internal.link.Futures;
import dev.bloomery.redis.internal.link.Link;
import dev.bloomery.redis.internal.link.Script;
import dev.bloomery.redis.internal.link.ScriptBatcher;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/** Works on whole chunks, one to a call. Methods block, and return false if a chunk was lost. */
final class Chunks {
    private static final Script SCRIPT = Script.onPrimary(Chunks.class, "stamp.lua", "chunk.lua");

    /** Calls under way at once. Lookups share the connection, and queue behind at most 2 MiB. */
    static final int WINDOW = 8;

    /** Stamps are small, so more of them are read at once. */
    static final int STAMP_WINDOW = 128;

    private final Link link;
    private final ScriptBatcher stamps;
    private final KeyNames names;

    Chunks(Poller poller, KeyNames names) {
        this.link = poller.link;
        this.stamps = poller.stamps;
        this.names = names;
    }

    boolean create(Generation generation, long expiresAtMillis) {
        IntFunction<CompletableFuture<List<Object>>> create =
                index -> send(generation, index, "reserve", expiresAtMillis)
                        .thenCompose(token -> send(generation, index, "create", token.get(0)));
        return each(0, generation.chunks(), create, (reply, index) -> {});
    }

    /** Tells writers whose view is older than the epoch to read the record. A lost chunk tells them the same. */
    void mark(Generation generation, long epoch) {
        onAll(generation, "mark", epoch);
    }

    void expire(Generation generation, long atMillis) {
        onAll(generation, "expire", atMillis);
    }

    /** Whether the stamps are good. This one does not block, and may share its calls with other filters. */
    CompletableFuture<Boolean> check(Generation generation, int from, int to) {
        List<CompletableFuture<Boolean>> good = new ArrayList<>();
        stamps.collect(() -> IntStream.range(from, to)
                .mapToObj(index -> List.of(names.chunk(generation.id(), index)))
                .map(chunk -> stamps.request(chunk, List.of(generation.stampStart())))
                .forEach(reply -> good.add(reply.thenApply(one -> (Long) one > 0))));
        return good.stream()
                .reduce(
                        CompletableFuture.completedFuture(true),
                        (all, one) -> all.thenCombine(one, Boolean::logicalAnd));
    }

    boolean checkAll(Generation generation) {
        return IntStream.iterate(0, from -> from < generation.chunks(), from -> from + STAMP_WINDOW)
                .allMatch(from ->
                        Futures.join(check(generation, from, Math.min(generation.chunks(), from + STAMP_WINDOW))));
    }

    OptionalLong countBits(Generation generation) {
        long[] total = {0};
        boolean whole = each(
                0,
                generation.chunks(),
                index -> send(generation, index, "count", ""),
                (count, index) -> total[0] += (Long) count);
        return whole ? OptionalLong.of(total[0]) : OptionalLong.empty();
    }

    /** Adds the bits of some chunks to the table, and clears none, not even for a moment. */
    boolean load(Generation generation, int from, int to, BloomTable table) {
        return each(
                from,
                to,
                index -> send(generation, index, "get", ""),
                (bytes, index) -> table.mergeSection(index, asWords((byte[]) bytes)));
    }

    /** Adds the table's bits to the chunks, which keep the bits that puts have set. */
    boolean merge(Generation generation, BloomTable table) {
        IntFunction<CompletableFuture<List<Object>>> upload = index -> {
            byte[] bytes = new byte[generation.stampStart()];
            table.copySection(index, asWords(bytes));
            String chunk = names.chunk(generation.id(), index);
            return link.eval(
                    SCRIPT,
                    List.of(chunk, chunk + ":incoming"),
                    List.of(generation.stampStart(), generation.stampEnd(), "merge", bytes));
        };
        return each(0, generation.chunks(), upload, (reply, index) -> {});
    }

    void delete(String generation, int count) {
        each(0, count, index -> link.unlink(names.chunk(generation, index)).thenApply(List::of), (reply, index) -> {});
    }

    static LongBuffer asWords(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
    }

    private void onAll(Generation generation, String operation, long argument) {
        each(0, generation.chunks(), index -> send(generation, index, operation, argument), (reply, index) -> {});
    }

    private CompletableFuture<List<Object>> send(Generation generation, int index, String operation, Object argument) {
        return link.eval(
                SCRIPT,
                List.of(names.chunk(generation.id(), index)),
                List.of(generation.stampStart(), generation.stampEnd(), operation, argument));
    }

    /** Goes on past a lost chunk, because a mark must reach all the others. */
    private static boolean each(
            int from, int to, IntFunction<CompletableFuture<List<Object>>> send, ObjIntConsumer<Object> receive) {
        Queue<CompletableFuture<List<Object>>> sent = new ArrayDeque<>();
        boolean whole = true;
        for (int index = from; index < to; index++) {
            while (sent.size() < Math.min(WINDOW, to - index)) {
                sent.add(send.apply(index + sent.size()));
            }
            List<Object> reply = Futures.join(sent.remove());
            if (reply.isEmpty()) {
                whole = false;
            } else {
                receive.accept(reply.get(0), index);
            }
        }
        return whole;
    }
}
