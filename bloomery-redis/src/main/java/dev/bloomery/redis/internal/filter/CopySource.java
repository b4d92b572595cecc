package dev.bloomery.redis.internal.filter;

import dev.bloomery.internal.kind.bloom.BloomTable;
import dev.bloomery.redis.internal.link.Futures;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Feeds a local copy from Redis. A reading is a cheap poll unless the record has changed. */
record CopySource(FilterRecord record, Chunks chunks) implements LocalCopy.Source {
    @Override
    public CompletableFuture<LogTail> follow(@Nullable LogTail last) {
        return last == null
                ? readWithRecord(0)
                : record.poll(last.view(), last.sequence())
                        .thenCompose(unchanged -> unchanged
                                .map(CompletableFuture::completedFuture)
                                .orElseGet(() -> readWithRecord(last.sequence())));
    }

    private CompletableFuture<LogTail> readWithRecord(long position) {
        return record.renew("follow", position)
                .thenApply(view -> new LogTail(view, view.askedAt(), view.sequence(), view.entries()));
    }

    @Override
    public boolean load(Generation generation, int from, int to, BloomTable table) {
        boolean whole = chunks.load(generation, from, to, table);
        if (!whole) {
            Futures.join(record.reportLost(generation));
        }
        return whole;
    }
}
