package dev.bloomery.redis.internal.filter;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.bloomery.redis.internal.filter.Probes.Written;
import dev.bloomery.redis.internal.link.Deadlines;
import dev.bloomery.redis.internal.link.Link;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** One put of a batch: to every target, then to the log, and again if the targets have changed meanwhile. */
final class Put {
    private static final int ATTEMPTS = 8;

    private final Link link;
    private final KeyNames names;
    private final FilterRecord record;
    private final KeyBatch<?> keys;

    /** For each generation, the keys for which any attempt set a new bit. */
    private final Map<String, BitSet> changed = new ConcurrentHashMap<>();

    Put(Link link, KeyNames names, FilterRecord record, KeyBatch<?> keys) {
        this.link = link;
        this.names = names;
        this.record = record;
        this.keys = keys;
    }

    CompletableFuture<PutResult> send() {
        return attempt(record.latest(), record.recent(), ATTEMPTS);
    }

    private CompletableFuture<PutResult> attempt(View view, CompletableFuture<View> recent, int attempts) {
        if (!view.exists()) {
            return recent.thenCompose(now -> retry(now, attempts));
        }
        return writeAll(view.targets())
                .thenCompose(live -> view.isReady() ? confirm(view, live, recent) : record.run("read"))
                .thenCompose(now -> now.hasEpochOf(view) ? completedFuture(result(now)) : retry(now, attempts));
    }

    /** Completes when all are written, with what was found in the first. */
    private CompletableFuture<Written> writeAll(List<Generation> targets) {
        CompletableFuture<Written> all = targets.isEmpty() ? completedFuture(Written.NOTHING) : write(targets.get(0));
        for (int i = 1; i < targets.size(); i++) {
            all = all.thenCombine(write(targets.get(i)), (first, other) -> first);
        }
        return all;
    }

    private CompletableFuture<Written> write(Generation target) {
        return new Probes(link, names, target, keys.hashes(target.seed()))
                .write()
                .thenApply(written -> {
                    changed.merge(target.id(), written.changed(), Written::union);
                    return written;
                });
    }

    /** The view that decides whether the writes were enough. Only a put without a lease can do without a new one. */
    private CompletableFuture<View> confirm(View view, Written written, CompletableFuture<View> recent) {
        Generation live = view.requireLive();
        if (written.lost()) {
            return record.reportLost(live);
        }
        if (view.leaseNanos() > 0) {
            long[] hashes = keys.hashes(live.seed());
            byte[] entry = new byte[hashes.length * Long.BYTES];
            Chunks.asWords(entry).put(hashes);
            return record.run("append", view.incarnation(), view.epoch(), entry);
        }
        return written.epoch() > view.epoch() ? record.run("read") : recent;
    }

    private CompletableFuture<PutResult> retry(View view, int attempts) {
        if (!view.exists()) {
            return failedFuture(record.unusable(view));
        }
        return attempts == 0 ? failedFuture(record.keptChanging()) : attempt(view, completedFuture(view), attempts - 1);
    }

    /** Racing puts may differ on which generation is live, so a key counts as new only if it was new in the next too. */
    private PutResult result(View view) {
        BitSet newKeys = new BitSet();
        newKeys.set(0, keys.keys().size(), view.isReady());
        for (Generation target : view.targets()) {
            if (!view.isOld(target)) {
                newKeys.and(changed.getOrDefault(target.id(), new BitSet()));
            }
        }
        return new PutResult(newKeys, Deadlines.later(System.nanoTime() + view.leaseNanos(), view.settledAt()));
    }
}
